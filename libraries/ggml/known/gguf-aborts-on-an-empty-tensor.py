# Library: ggml 0.12.0 (llama.cpp b9222)
# Request: `gguf_write_to_file` of a tensor with no cells
# Gives: an abort, on `info.t.data`, since an empty tensor has no address
# Right: a file with that tensor
# Kind: crash, edge
# Upstream: none found

import sys
import tempfile
from ctypes import CDLL, Structure, c_bool, c_int64, c_size_t, c_void_p


class Params(Structure):
    _fields_ = (("size", c_size_t), ("buffer", c_void_p), ("no_alloc", c_bool))


lib = CDLL(f"{sys.prefix}/lib/libggml-cpu.so")


def call(name, *arguments):
    function = getattr(lib, name)
    function.restype = c_void_p
    return c_void_p(function(*arguments))


F32 = 0
context = call("ggml_init", Params(1 << 24, None, False))
for cells in (1, 0):
    file = call("gguf_init_empty")
    lib.gguf_add_tensor(file, call("ggml_new_tensor_1d", context, F32, c_int64(cells)))
    with tempfile.NamedTemporaryFile() as path:
        lib.gguf_write_to_file(file, path.name.encode(), False)
