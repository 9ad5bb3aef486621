# Library: ggml 0.12.0 (llama.cpp b9222)
# Request: `ggml_get_i32_1d(ggml_transpose(a), 0)`, where `a` is one row of integers
# Gives: an abort, on `tensor->nb[0] == sizeof(int32_t)`
# Right: the first cell, as for a transposed matrix, or with `ggml_get_f32_1d`
# Kind: crash, everyday
# Upstream: none found

import sys
from ctypes import CDLL, Structure, c_bool, c_int64, c_size_t, c_void_p


class Params(Structure):
    _fields_ = (("size", c_size_t), ("buffer", c_void_p), ("no_alloc", c_bool))


lib = CDLL(f"{sys.prefix}/lib/libggml-cpu.so")


def call(name, *arguments):
    function = getattr(lib, f"ggml_{name}")
    function.restype = c_void_p
    return c_void_p(function(*arguments))


I32 = 26
context = call("init", Params(1 << 24, None, False))
for rows in (2, 1):
    a = call("set_i32", call("new_tensor_2d", context, I32, c_int64(2), c_int64(rows)), 7)
    transposed = call("transpose", context, a)
    assert lib.ggml_get_i32_1d(transposed, 0) == 7
    print(rows, "rows are read", flush=True)
