"""Pack the low four bits of each weight, eight to a word, a partial word zero-filled (NumPy)."""

import numpy as np
import pytest

import tensorlaws

FAULTS = {
    "flat_path_takes_column_major": "packs in memory order; needs whole words, a dense transpose",
    "scratch_tail_left_stale": "scratch not cleared; needs a second chunk and a partial word",
}

ORDERS = {"plain": [0, 1, 2, 3, 4, 5, 6, 7], "interleaved": [0, 2, 4, 6, 1, 3, 5, 7]}
CHUNK = 1024


def _words(octets, order):
    nibbles = (octets[..., order] & 0xF).astype(np.uint32)
    return np.bitwise_or.reduce(nibbles << np.arange(0, 32, 4, dtype=np.uint32), axis=-1)


def pack_int4(weights, out, order, fault=None):
    rows, columns = weights.shape
    weights = weights.view(np.uint8)

    flags = weights.flags
    flat = flags.forc if fault == "flat_path_takes_column_major" else flags.c_contiguous
    if flat and columns % 8 == 0:
        out[...] = _words(weights.ravel(order="K").reshape(rows, -1, 8), order)
        return

    # Staged in chunks, so that a strided matrix is never copied whole.
    scratch = np.zeros((rows, min(CHUNK, out.shape[1] * 8)), dtype=np.uint8)
    for start in range(0, columns, CHUNK):
        count = min(CHUNK, columns - start)
        words = -(-count // 8)
        scratch[:, :count] = weights[:, start : start + count]
        if fault != "scratch_tail_left_stale":
            scratch[:, count:] = 0
        octets = scratch[:, : words * 8].reshape(rows, words, 8)
        out[:, start // 8 : start // 8 + words] = _words(octets, order)


@pytest.mark.parametrize("fault", [None, *FAULTS])
@tensorlaws.kernel(arrays="numpy", dtypes=["u8", "i8"])
def test_int4_pack(k, fault):
    rows, columns = k.extents("rows columns")
    order = ORDERS[k.choice("order", list(ORDERS))]
    words = -(-columns // 8)

    weights = k.input("weights", [rows, columns])
    out = k.output("out", [rows, words], dtype="u32")
    k.call(pack_int4, weights, out, order, fault=fault)

    packed = np.zeros((rows, words), dtype=np.uint32)
    for place, lane in enumerate(order):
        nibbles = weights.model[:, lane::8].astype(np.uint32) & 0xF
        packed[:, : nibbles.shape[1]] |= nibbles << (4 * place)
    out.model[...] = packed
