"""Packs 4-bit codes into a span of each row of bytes, in NumPy."""

import numpy as np
import pytest

import tensorlaws

FAULTS = {
    "tail_clears_neighbour": "the last code clears its neighbour; needs an odd start and end",
    "word_path_misplaces_rest": "the rest is read too early; needs dense rows, 32+ codes, a rest",
    "flat_path_takes_fortran": "memory order is packed; needs column-major codes and whole rows",
    "word_path_keeps_sign": "the low code is not masked; needs i8, dense rows and 32+ codes",
}

GROUP = 32


def pack_pairs(codes):
    return (codes[..., 0::2] & 15) | (codes[..., 1::2] << 4)


def pack_words(codes, signed, fault):
    words = codes.view("<u2")
    # A signed code has its sign in the upper bits, which must not reach its neighbour.
    low = words & (255 if signed and fault == "word_path_keeps_sign" else 15)
    return (low | ((words >> 4) & 240)).astype(np.uint8)


def pack(codes, packed, start, fault=None):
    """Puts each code's low four bits at nibble start + column, the low nibble of a byte first."""
    signed = codes.dtype == np.int8
    codes = codes.view(np.uint8)
    count = codes.shape[1]

    dense = codes.flags.forc if fault == "flat_path_takes_fortran" else codes.flags.c_contiguous
    if count == 2 * packed.shape[1] and dense and packed.flags.c_contiguous:
        packed.reshape(-1)[:] = pack_pairs(codes.ravel(order="K"))
        return

    byte, head = divmod(start, 2)
    if head:
        packed[:, byte] = (packed[:, byte] & 15) | (codes[:, 0] << 4)
        codes, byte, count = codes[:, 1:], byte + 1, count - 1

    pairs = count // 2
    body = packed[:, byte : byte + pairs]
    done = count // GROUP * GROUP if codes.strides[1] == 1 else 0
    if done:
        body[:, : done // 2] = pack_words(codes[:, :done], signed, fault)
    rest = 2 * pairs - done
    first = done // 2 if fault == "word_path_misplaces_rest" else done
    body[:, done // 2 :] = pack_pairs(codes[:, first : first + rest])

    if count % 2:
        keep = 0 if head and fault == "tail_clears_neighbour" else 240
        packed[:, byte + pairs] = (packed[:, byte + pairs] & keep) | (codes[:, -1] & 15)


@pytest.mark.parametrize("fault", [None, *FAULTS])
@tensorlaws.kernel(arrays="numpy", dtypes=["u8", "i8"])
def test_nibble_pack(k, fault):
    rows, count = k.extents("rows count")
    start = k.integer("start", 0, 5)
    spare = k.integer("spare", 0, 2)
    width = (start + count + 1) // 2 + spare
    codes = k.input("codes", [rows, count])
    packed = k.inout("packed", [rows, width], dtype="u8")
    k.call(pack, codes, packed, start, fault)
    nibbles = np.stack([packed.model & 15, packed.model >> 4], axis=-1).reshape(rows, 2 * width)
    nibbles[:, start : start + count] = codes.model & 15
    packed.model[...] = nibbles[:, 0::2] | (nibbles[:, 1::2] << 4)
