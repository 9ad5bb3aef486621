# Library: ggml 0.12.0 (llama.cpp b9222)
# Request: `ggml_get_rows(ggml_transpose([[1, 2], [3, 4]]), [0])`
# Gives: [1, 2]
# Right: [1, 3], or an abort as in other operations that need dense rows
# Kind: silent, everyday
# Upstream: none found

import sys
from ctypes import CDLL, Structure, c_bool, c_float, c_int32, c_int64, c_size_t, c_void_p


class Params(Structure):
    _fields_ = (("size", c_size_t), ("buffer", c_void_p), ("no_alloc", c_bool))


lib = CDLL(f"{sys.prefix}/lib/libggml-cpu.so")


def call(name, *arguments):
    function = getattr(lib, f"ggml_{name}")
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def cells(t, kind, count):
    return (kind * count).from_address(call("get_data", t).value)


F32, I32 = 0, 26
context = call("init", Params(1 << 24, None, False))
a = call("new_tensor_2d", context, F32, c_int64(2), c_int64(2))
cells(a, c_float, 4)[:] = [1, 2, 3, 4]
index = call("new_tensor_1d", context, I32, c_int64(1))
cells(index, c_int32, 1)[0] = 0
rows = call("get_rows", context, call("transpose", context, a), index)
graph = call("new_graph", context)
lib.ggml_build_forward_expand(graph, rows)
lib.ggml_graph_compute_with_ctx(context, graph, 1)
got = list(cells(rows, c_float, 2))
assert got == [1, 3], got
