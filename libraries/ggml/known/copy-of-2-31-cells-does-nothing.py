# Library: ggml 0.12.0 (llama.cpp b9222)
# Request: `ggml_cont` or `ggml_cpy` of a dense `i8` `[8200, 513, 512]`
# Gives: a result that was never written, from 2^31 cells on
# Right: the copy
# Kind: silent, large
# Upstream: none found

import sys
from ctypes import CDLL, Structure, c_bool, c_int64, c_size_t, c_void_p, memset, string_at


class Params(Structure):
    _fields_ = (("size", c_size_t), ("buffer", c_void_p), ("no_alloc", c_bool))


lib = CDLL(f"{sys.prefix}/lib/libggml-cpu.so")


def call(name, *arguments):
    function = getattr(lib, name)
    function.restype = c_void_p
    return c_void_p(function(*arguments))


I8, ROWS = 24, 8200
lib.ggml_cpu_init()
context = call("ggml_init", Params(5 << 30, None, False))
x = call("ggml_new_tensor_3d", context, I8, c_int64(512), c_int64(513), c_int64(ROWS))
memset(call("ggml_get_data", x), 7, ROWS * 513 * 512)
y = call("ggml_cont", context, x)
graph = call("ggml_new_graph", context)
lib.ggml_build_forward_expand(graph, y)
if lib.ggml_graph_compute_with_ctx(context, graph, 1) == 0:
    first = string_at(call("ggml_get_data", y), 4)
    assert first == b"\7\7\7\7", first
