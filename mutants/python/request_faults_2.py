"""Twenty faults in the new requests, written without sight of the generators.

Each lets the healthy adapter judge the request first, and so refuses just what that refuses.
"""

import numpy as np

from tensorlaws.libraries.numpy import Adapter as Healthy
from tensorlaws.numpy_cells import with_arrays


def is_index(item):
    return isinstance(item, dict) and "indices" in item


def is_mask(item):
    return isinstance(item, dict) and "mask" in item


def axes_taken(item):
    if item is None or item is ...:
        return 0
    return len(item["dims"]) if is_mask(item) else 1


def first_axes(t, items):
    """The axis of `t` at which each item starts."""
    spare = t.ndim - sum(map(axes_taken, items))
    axes, axis = [], 0
    for item in items:
        axes.append(axis)
        axis += spare if item is ... else axes_taken(item)
    return axes


def with_item(items, at, item):
    return (*items[:at], item, *items[at + 1 :])


def written(result, out):
    if out is None:
        return result
    np.copyto(out, result)
    return out


class PickWrapsByItemAfterMask(Healthy):
    """After a mask of rank 2 or more, negative entries add the extent of too early an axis."""

    def pick(self, t, items):
        result = super().pick(t, items)
        if result.size == 0:
            return result
        changed, lag = list(items), 0
        for at, (item, axis) in enumerate(zip(items, first_axes(t, items), strict=True)):
            if is_mask(item):
                lag += len(item["dims"]) - 1
            elif is_index(item) and lag:
                wrong, right = t.shape[axis - lag], t.shape[axis]
                entries = [(i + wrong) % right if i < 0 else i for i in item["indices"]]
                changed[at] = {**item, "indices": entries, "dtype": "i64"}
        return super().pick(t, tuple(changed))


class PickStacksIndicesInFirstType(Healthy):
    """Several indices are stacked in the type of the first, which may not hold a later entry."""

    def pick(self, t, items):
        result = super().pick(t, items)
        places = [at for at, item in enumerate(items) if is_index(item)]
        if len(places) < 2 or result.size == 0:
            return result
        arrays, axes = list(with_arrays(items)), first_axes(t, items)
        for at in places[1:]:
            cast = arrays[at].astype(arrays[places[0]].dtype).astype(np.int64)
            extent = t.shape[axes[at]]
            arrays[at] = np.asarray(np.clip(cast, -extent, extent - 1))
        return t[tuple(arrays)]


class PickMergesIndicesOfEqualEntries(Healthy):
    """Indices are pooled by their entries alone, so t[i[:, None], i] takes only the diagonal."""

    def pick(self, t, items):
        result = super().pick(t, items)
        pool, changed = {}, list(items)
        for at, item in enumerate(items):
            if is_index(item) and len(item["indices"]) > 1:
                first = pool.setdefault(tuple(item["indices"]), item)
                if first["dims"] != item["dims"]:
                    own, pooled = with_arrays((item, first))
                    shape = np.broadcast_shapes(own.shape, pooled.shape)
                    entries = np.broadcast_to(pooled, shape).ravel().tolist()
                    changed[at] = {**first, "dims": list(shape), "indices": entries}
        return super().pick(t, tuple(changed)) if result.size else result


class PickAppliesNewAxesLast(Healthy):
    """Where only a None parts two indices, they count as side by side, and their shape stays."""

    def pick(self, t, items):
        result = super().pick(t, items)
        places = [at for at, item in enumerate(items) if isinstance(item, dict | int)]
        if not places:
            return result
        between = items[places[0] : places[-1] + 1]
        parting = [item for item in between if not isinstance(item, dict | int)]
        if not parting or any(item is not None for item in parting):
            return result
        joined = [item for item in between if item is not None]
        return super().pick(t, (*items[: places[0]], *joined, *parting, *items[places[-1] + 1 :]))


class PickCountsMaskBlocksInBytes(Healthy):
    """A mask is counted by blocks of 256 in a byte each, so a block that is all true is lost."""

    def pick(self, t, items):
        result = super().pick(t, items)
        arrays = [at for at, item in enumerate(items) if isinstance(item, dict)]
        if len(arrays) != 1 or not is_mask(items[arrays[0]]):
            return result
        item = items[arrays[0]]
        mask = np.array(item["mask"], bool)
        blocks = mask[: mask.size // 256 * 256].reshape(-1, 256)
        full = blocks.all(1)
        if not full.any():
            return result
        blocks[full] = False
        return super().pick(t, with_item(items, arrays[0], {**item, "mask": mask.tolist()}))


class PutScalarAlignsMaskRight(Healthy):
    """t[mask] = scalar applies a mask of lower rank to the last axes, if it also fits those."""

    def put(self, t, items, source):
        if len(items) == 1 and is_mask(items[0]) and source.ndim == 0:
            dims = tuple(items[0]["dims"])
            if len(dims) < t.ndim and t.shape[: len(dims)] == dims == t.shape[-len(dims) :]:
                items = (..., items[0])
        super().put(t, items, source)


class PutByMaskCyclesSource(Healthy):
    """With a mask, a short source is reused in a cycle, so a column is spread like a row."""

    def put(self, t, items, source):
        before = source.copy()
        super().put(t, items, source)
        if any(map(is_mask, items)) and not any(map(is_index, items)) and before.size > 1:
            picked = t[with_arrays(items)]
            if before.size < picked.size:
                super().put(t, items, np.resize(before, picked.shape))


class PutBesideIndexRunsSliceForwards(Healthy):
    """Beside an index or a mask, a slice of step -2 or less is written in ascending order."""

    def put(self, t, items, source):
        before = source.copy()
        super().put(t, items, source)
        if not any(isinstance(item, dict) for item in items):
            return
        changed = items
        for at, (item, axis) in enumerate(zip(items, first_axes(t, items), strict=True)):
            if isinstance(item, slice) and item.step is not None and item.step < -1:
                run = range(t.shape[axis])[item]
                if len(run) > 1:
                    changed = with_item(changed, at, slice(run[-1], run[0] + 1, -run.step))
        if changed is not items:
            super().put(t, changed, before)


class PutCoalescesRunsThroughZero(Healthy):
    """Consecutive entries are one block write that stops at the end, so a 0 after a -1 is lost."""

    def put(self, t, items, source):
        arrays = [at for at, item in enumerate(items) if isinstance(item, dict)]
        item = items[arrays[0]] if len(arrays) == 1 else None
        if not is_index(item) or len(item["dims"]) != 1:
            return super().put(t, items, source)
        entries, lost = item["indices"], []
        for previous, entry in zip(entries, entries[1:], strict=False):
            if (previous, entry) == (-1, 0) or (lost and previous == lost[-1] == entry - 1):
                lost.append(entry)
        if not lost:
            return super().put(t, items, source)
        old = t.copy()
        super().put(t, items, source)
        tail = with_item(items, arrays[0], {**item, "dims": [len(lost)], "indices": lost})
        super().put(t, tail, super().pick(old, tail))


class PutCopyDonatesItsOwnResult(Healthy):
    """The result of the last put_copy is taken for a temporary, so the next one overwrites it."""

    last = None

    def begin(self, dtype, options):
        super().begin(dtype, options)
        self.last = None

    def put_copy(self, t, items, source):
        result = super().put_copy(t, items, source)
        if t is self.last:
            np.copyto(t, result)
        self.last = result
        return result


class PutCopyOfEverythingIsItsSource(Healthy):
    """A source of the tensor's own shape, put by one full-length index, is taken as the result."""

    def put_copy(self, t, items, source):
        result = super().put_copy(t, items, source)
        rest = [item for item in items if item is not ... and item != slice(None)]
        if (
            len(rest) == 1
            and is_index(rest[0])
            and len(rest[0]["dims"]) == 1
            and source.shape == t.shape == super().pick(t, items).shape
        ):
            np.copyto(result, source)
        return result


class TriangleTileDiagonalTruncates(Healthy):
    """triu below diagonal -16 culls tiles of 16 by diagonal / 16, which is rounded to zero."""

    def triangle(self, t, upper, diagonal):
        result = super().triangle(t, upper, diagonal)
        if not upper or diagonal >= -16 or t.ndim < 2 or result.size == 0:
            return result
        rows, columns = np.ogrid[: t.shape[-2], : t.shape[-1]]
        result[..., rows // 16 - columns // 16 > -diagonal // 16] = 0
        return result


class TriangleCollapsesBroadcastBatch(Healthy):
    """If the innermost of several batch axes has stride 0, all matrices are taken for the first."""

    def triangle(self, t, upper, diagonal):
        result = super().triangle(t, upper, diagonal)
        if t.ndim >= 4 and t.size and t.shape[-3] > 1 and t.strides[-3] == 0:
            result[...] = result[(0,) * (t.ndim - 2)].copy()
        return result


class TriangleOfTransposeKeepsDiagonal(Healthy):
    """A batch of dense transposed matrices is cut in storage order, its diagonal not negated."""

    def triangle(self, t, upper, diagonal):
        result = super().triangle(t, upper, diagonal)
        if (
            t.ndim >= 3
            and t.size
            and min(t.shape[-2:]) > 1
            and abs(diagonal) < max(t.shape[-2:])
            and t.swapaxes(-1, -2).flags.c_contiguous
        ):
            return super().triangle(t, upper, -diagonal)
        return result


class ExchangeRestoresOrderBackwards(Healthy):
    """A dense permuted tensor leaves in storage order, and is restored by the inverse order."""

    def exchange(self, t):
        result = super().exchange(t)
        if t.ndim < 3 or t.size == 0 or t.flags.c_contiguous or t.flags.f_contiguous:
            return result
        order = sorted(range(t.ndim), key=lambda axis: -t.strides[axis])
        stored = t.transpose(order)
        if not stored.flags.c_contiguous or order == np.argsort(order).tolist():
            return result
        return stored.transpose(order).copy().reshape(t.shape)


class ExchangeTakesSpanForDensity(Healthy):
    """A view that is dense but for reversed outer axes is exported in storage order."""

    def exchange(self, t):
        result = super().exchange(t)
        long = [axis for axis in range(t.ndim) if t.shape[axis] > 1]
        back = tuple(axis for axis in long if t.strides[axis] < 0)
        if t.size and back and long[-1] not in back and np.flip(t, back).flags.c_contiguous:
            return np.flip(t, back).copy()
        return result


class RollByWholeTurnsLeavesOut(Healthy):
    """A roll by a nonzero multiple of the extent returns early, and never writes `out`."""

    def roll(self, t, axis, shift, out=None):
        result = super().roll(t, axis, shift)
        if (
            out is not None
            and t.size
            and t.ndim
            and shift
            and t.shape[axis] > 1
            and shift % t.shape[axis] == 0
        ):
            return out
        return written(result, out)


class PadClearsGapsOfOut(Healthy):
    """A constant pad fills `out` by whole row pitches, and so the short gaps between its rows."""

    def pad(self, t, before, after, mode, value, out=None):
        result = super().pad(t, before, after, mode, value)
        if out is not None and mode == "constant" and out.ndim >= 2 and result.size > t.size:
            pitch, width = out.strides[-2] // out.itemsize, out.shape[-1]
            if out.strides[-1] == out.itemsize and out.shape[-2] > 1 and width < pitch < 2 * width:
                # Each row but the last runs on to where the next starts: all within the parent.
                shape = (*out.shape[:-2], out.shape[-2] - 1, pitch)
                np.lib.stride_tricks.as_strided(out, shape, out.strides)[...] = self.cell(value)
        return written(result, out)


class ConcatIntoStridedDividesEvenly(Healthy):
    """Into a strided `out`, inputs are placed as equal chunks if the first and last are equal."""

    def concat(self, tensors, axis, out=None):
        result = super().concat(tensors, axis, out)
        if out is None or out.flags.c_contiguous or len(tensors) < 3:
            return result
        sizes = [t.shape[axis] for t in tensors]
        if sizes[0] == sizes[-1] > 0 and len(set(sizes)) > 1:
            target = np.moveaxis(out, axis, 0)
            for at, t in enumerate(tensors):
                place = target[at * sizes[0] : at * sizes[0] + sizes[at]]
                place[...] = np.moveaxis(t, axis, 0)[: len(place)]
        return result


class IndexSelectRepeatsFromBeforeInReversedOut(Healthy):
    """A repeated index copies the row just below in memory: the wrong one if `out` is reversed."""

    def index_select(self, t, axis, indices, out=None):
        if out is None or out.size == 0 or out.ndim == 0 or out.strides[axis] >= 0:
            return super().index_select(t, axis, indices, out)
        rows = np.moveaxis(out, axis, 0)
        old = rows.copy()
        result = super().index_select(t, axis, indices, out)
        for at in range(1, len(indices) - 1):
            if indices[at] == indices[at - 1]:
                rows[at] = old[at + 1]
        return result


FAULTS = {
    PickWrapsByItemAfterMask: "pick",
    PickStacksIndicesInFirstType: "pick",
    PickMergesIndicesOfEqualEntries: "pick",
    PickAppliesNewAxesLast: "pick",
    PickCountsMaskBlocksInBytes: "pick",
    PutScalarAlignsMaskRight: "put",
    PutByMaskCyclesSource: "put",
    PutBesideIndexRunsSliceForwards: "put",
    PutCoalescesRunsThroughZero: "put",
    PutCopyDonatesItsOwnResult: "put_copy",
    PutCopyOfEverythingIsItsSource: "put_copy",
    TriangleTileDiagonalTruncates: "triangle",
    TriangleCollapsesBroadcastBatch: "triangle",
    TriangleOfTransposeKeepsDiagonal: "triangle",
    ExchangeRestoresOrderBackwards: "exchange",
    ExchangeTakesSpanForDensity: "exchange",
    RollByWholeTurnsLeavesOut: "roll",
    PadClearsGapsOfOut: "pad",
    ConcatIntoStridedDividesEvenly: "concat",
    IndexSelectRepeatsFromBeforeInReversedOut: "index_select",
}
