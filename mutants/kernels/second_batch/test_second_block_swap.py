"""Copy blocks from one paged cache to another, neighbours in a single move (NumPy)."""

import ctypes

import numpy as np
import pytest

import tensorlaws

FAULTS = {
    "run_judged_by_its_ends": "one move if both lists span their count; needs a disordered middle",
    "run_ignores_block_pitch": "merges neighbours; needs a run, and dense blocks that lie apart",
    "byte_offset_in_unsigned_32": "source offset wraps; needs dense blocks and one past 4 GiB",
}


def _run_starts(source_ids, target_ids, fault):
    if fault == "run_judged_by_its_ends" and all(
        ids[-1] - ids[0] == len(ids) - 1 for ids in (source_ids, target_ids)
    ):
        return np.array([0])
    follows = (np.diff(source_ids) == 1) & (np.diff(target_ids) == 1)
    return np.flatnonzero(np.concatenate([[True], ~follows]))


def swap_blocks(source, target, source_ids, target_ids, fault=None):
    source_ids, target_ids = source_ids.astype(np.int64), target_ids.astype(np.int64)
    if not (source[0].flags.c_contiguous and target[0].flags.c_contiguous):
        target[target_ids] = source[source_ids]
        return

    size = source[0].nbytes
    abutting = source.strides[0] == target.strides[0] == size
    if abutting or fault == "run_ignores_block_pitch":
        starts = _run_starts(source_ids, target_ids, fault)
    else:
        starts = np.arange(len(source_ids))
    counts = np.diff(starts, append=len(source_ids))

    reads = source_ids[starts] * source.strides[0]
    writes = target_ids[starts] * target.strides[0]
    if fault == "byte_offset_in_unsigned_32" and source.strides[0] > 0:
        reads = reads.astype(np.uint32)
    source_base, target_base = source.ctypes.data, target.ctypes.data
    for read, write, count in zip(reads.tolist(), writes.tolist(), counts.tolist(), strict=True):
        ctypes.memmove(target_base + write, source_base + read, count * size)


@pytest.mark.parametrize("fault", [None, *FAULTS])
@tensorlaws.kernel(arrays="numpy", dtypes=["u8", "f16", "f32"])
def test_block_swap(k, fault):
    moves, source_blocks, page, dim = k.extents("moves source_blocks page dim")
    target_blocks = moves + k.integer("spare", 0, 16)

    source = k.input("source", [source_blocks, page, dim], pool=True)
    target = k.inout("target", [target_blocks, page, dim], pool=True)
    source_ids = k.indices("source_ids", [moves], into=source)
    target_ids = k.indices("target_ids", [moves], into=target, distinct=True)
    k.call(swap_blocks, source, target, source_ids, target_ids, fault=fault)

    target.model[target_ids.model] = source.model[source_ids.model]
