"""Twenty faults in the new requests, written without sight of the generators.

Each asks the healthy adapter first, and so refuses just what that refuses.
"""

import numpy as np

from tensorlaws.libraries.numpy import Adapter as Healthy
from tensorlaws.numpy_cells import with_arrays


def is_index(item):
    return isinstance(item, dict) and "indices" in item


def is_mask(item):
    return isinstance(item, dict) and "mask" in item


def advanced(items):
    """The places of the indices and masks among the items."""
    return [i for i, item in enumerate(items) if isinstance(item, dict)]


def axes_taken(item):
    if item is None or item is ...:
        return 0
    return len(item["dims"]) if is_mask(item) else 1


def axis_of(t, items, place):
    """The first axis of t that the item at this place takes."""
    if any(item is ... for item in items[:place]):
        return t.ndim - sum(map(axes_taken, items[place:]))
    return sum(map(axes_taken, items[:place]))


def changed(items, place, **fields):
    return (*items[:place], {**items[place], **fields}, *items[place + 1 :])


def in_storage_order(t):
    """The axes of t, from the longest stride to the shortest."""
    return sorted(range(t.ndim), key=lambda axis: -abs(t.strides[axis]))


class PickIgnoresNewAxisBetweenIndices(Healthy):
    """Indices parted only by new axes count as side by side, so their shape does not come first."""

    def pick(self, t, items):
        result = super().pick(t, items)
        places = advanced(items)
        if len(places) < 2 or any(isinstance(item, int) for item in items):
            return result
        between = [item for item in items[places[0] : places[-1]] if not isinstance(item, dict)]
        if not between or any(item is not None for item in between):
            return result
        rank = max(1 if is_mask(items[i]) else len(items[i]["dims"]) for i in places)
        lead = axis_of(t, items, places[0]) + sum(item is None for item in items[: places[0]])
        return np.moveaxis(result, range(rank), range(lead, lead + rank)).copy()


class PickWalksMaskInStorageOrder(Healthy):
    """A column-major mask of rank 2 or more yields its true cells in the order of its storage."""

    def pick(self, t, items):
        result = super().pick(t, items)
        parts = []
        for item, part in zip(items, with_arrays(items), strict=True):
            if is_mask(item) and part.flags.f_contiguous and not part.flags.c_contiguous:
                parts.extend(part.T.nonzero()[::-1])
            else:
                parts.append(part)
        return t[tuple(parts)] if len(parts) > len(items) and result.size else result


class PickWrapsNegativeInIndexType(Healthy):
    """The extent is added to a negative i8 or i16 entry in that type, and the sum saturates."""

    def pick(self, t, items):
        result = super().pick(t, items)
        if result.size == 0:
            return result
        for place, item in enumerate(items):
            if is_index(item) and item.get("dtype") in ("i8", "i16"):
                top = 127 if item["dtype"] == "i8" else 32767
                extent = t.shape[axis_of(t, items, place)]
                if any(i < 0 and i + extent > top for i in item["indices"]):
                    entries = [min(i + extent, top) if i < 0 else i for i in item["indices"]]
                    items = changed(items, place, indices=entries, layout="dense")
                    result = super().pick(t, items)
        return result


class PickTakesSortedIndexForRange(Healthy):
    """A lone sorted vector whose ends span its length is read as a range, though it repeats."""

    def pick(self, t, items):
        result = super().pick(t, items)
        places = advanced(items)
        if len(places) != 1 or not is_index(items[places[0]]) or result.size == 0:
            return result
        item = items[places[0]]
        entries = list(item["indices"])
        if len(item["dims"]) != 1 or entries[0] < 0 or entries != sorted(entries):
            return result
        if entries[-1] - entries[0] + 1 != len(entries):
            return result
        run = list(range(entries[0], entries[-1] + 1))
        return super().pick(t, changed(items, places[0], indices=run))


class PickSkipsBroadcastOfEqualCounts(Healthy):
    """Indices of equal counts but unequal shapes, as [n, 1] and [1, n], are walked in step."""

    def pick(self, t, items):
        result = super().pick(t, items)
        places = advanced(items)
        if len(places) < 2 or result.size == 0 or not all(is_index(items[i]) for i in places):
            return result
        counts = {len(items[i]["indices"]) for i in places}
        shape = np.broadcast_shapes(*(tuple(items[i]["dims"]) for i in places))
        if len(counts) != 1 or np.prod(shape) in counts:
            return result
        parts = list(with_arrays(items))
        for i in places:
            parts[i] = np.resize(parts[i], shape)
        return t[tuple(parts)]


class PickCountsMaskBlocksInAByte(Healthy):
    """A mask is compacted in blocks of 256 counted in a byte, so a full block is written over."""

    def pick(self, t, items):
        result = super().pick(t, items)
        places = advanced(items)
        if len(places) != 1 or not is_mask(items[places[0]]) or result.size == 0:
            return result
        place = places[0]
        mask = np.array(items[place]["mask"], bool)
        if mask.size <= 256 or mask.all():
            return result
        found = np.zeros(mask.sum(), np.intp)
        at = 0
        for start in range(0, mask.size, 256):
            block = start + np.flatnonzero(mask[start : start + 256])
            found[at : at + block.size] = block
            at += block.size % 256
        parts = list(with_arrays(items))
        parts[place : place + 1] = np.unravel_index(found, items[place]["dims"])
        return t[tuple(parts)]


class PutCyclesItsSource(Healthy):
    """With an index or a mask, a source with an inner unit axis is cycled, not broadcast."""

    def put(self, t, items, source):
        if not advanced(items) or source.ndim < 2 or 1 not in source.shape or source.size < 2:
            return super().put(t, items, source)
        cells = source.copy()
        super().put(t, items, source)
        shape = super().pick(t, items).shape
        return super().put(t, items, np.resize(cells, shape))


class PutByMaskWritesAFlatCopy(Healthy):
    """A put by one whole mask flattens its target, and is lost where that takes a copy."""

    def put(self, t, items, source):
        whole = len(items) == 1 and is_mask(items[0]) and len(items[0]["dims"]) == t.ndim >= 2
        if whole and t.size and t.flags.writeable and not np.may_share_memory(t.reshape(-1), t):
            t = t.copy()
        return super().put(t, items, source)


class PutByIndexIgnoresOverlap(Healthy):
    """A put by one vector goes entry by entry, and reads source cells that it has written."""

    def put(self, t, items, source):
        places = advanced(items)
        if (
            len(places) != 1
            or not is_index(items[places[0]])
            or len(items[places[0]]["dims"]) != 1
            or any(isinstance(item, int) for item in items)
            or not t.flags.writeable
            or not np.may_share_memory(t, source)
        ):
            return super().put(t, items, source)
        super().put(t.copy(), items, source)
        place = places[0]
        shape = super().pick(t, items).shape
        if source.ndim > len(shape):
            return super().put(t, items, source)
        axis = axis_of(t, items, place) + sum(item is None for item in items[:place])
        rows = np.moveaxis(np.broadcast_to(source, shape), axis, 0)
        for k, entry in enumerate(items[place]["indices"]):
            row = np.expand_dims(rows[k, ...], axis).copy()
            super().put(t, changed(items, place, dims=[1], indices=[entry]), row)
        return None


class PutWalksReversedIndexForwards(Healthy):
    """A lone index with negative strides is walked in storage order, but its source is not."""

    def put(self, t, items, source):
        places = advanced(items)
        if len(places) == 1 and is_index(items[places[0]]):
            item = items[places[0]]
            if item.get("layout") == "reversed":
                items = changed(items, places[0], indices=item["indices"][::-1])
        return super().put(t, items, source)


class PutCopyKeepsZeroStrides(Healthy):
    """The copy of a broadcast keeps its zero strides, so a put shows all along those axes."""

    def put_copy(self, t, items, source):
        result = super().put_copy(t, items, source)
        spread = [n > 1 and stride == 0 for n, stride in zip(t.shape, t.strides, strict=True)]
        if t.size == 0 or not any(spread):
            return result
        named = np.zeros(t.shape, bool)
        named[with_arrays(items)] = True
        stored = t[tuple(slice(0, 1) if s else slice(None) for s in spread)].copy()
        slots = np.broadcast_to(np.arange(stored.size).reshape(stored.shape), t.shape)[named]
        slots, first = np.unique(slots, return_index=True)
        stored.reshape(-1)[slots] = result[named][first]
        return np.broadcast_to(stored, t.shape).copy()


class PutCopyOfNothingIsItsInput(Healthy):
    """When a mask has no true cell, put_copy returns its input, so the two share later writes."""

    def put_copy(self, t, items, source):
        result = super().put_copy(t, items, source)
        if t.flags.writeable and any(is_mask(item) and not any(item["mask"]) for item in items):
            return t.view()
        return result


class TriangleClampsByColumns(Healthy):
    """The diagonal is clamped to minus the columns, not the rows, which shows in a tall matrix."""

    def triangle(self, t, upper, diagonal):
        result = super().triangle(t, upper, diagonal)
        if result.size and t.ndim >= 2 and t.shape[-2] > t.shape[-1] and diagonal < -t.shape[-1]:
            return super().triangle(t, upper, -t.shape[-1])
        return result


class TriangleSkipsTileWithOneCell(Healthy):
    """A whole 32 by 32 tile of which a lower triangle keeps only the corner is taken for empty."""

    def triangle(self, t, upper, diagonal):
        result = super().triangle(t, upper, diagonal)
        if upper or result.size == 0 or t.ndim < 2:
            return result
        rows, columns = t.shape[-2:]
        for row in range(31, rows, 32):
            column = row + diagonal
            if column % 32 == 0 and 0 <= column <= columns - 32:
                result[..., row, column] = 0
        return result


class TriangleWalksBatchInStorageOrder(Healthy):
    """Two or more batch axes are merged by stride, so permuted batches come out misordered."""

    def triangle(self, t, upper, diagonal):
        result = super().triangle(t, upper, diagonal)
        if t.ndim < 4 or t.size == 0 or 0 in t.strides[:-2]:
            return result
        order = in_storage_order(t[..., 0, 0])
        return result.transpose([*order, t.ndim - 2, t.ndim - 1]).reshape(t.shape).copy()


class ExchangeKnowsOnlyTwoOrders(Healthy):
    """A gapless tensor that is neither row- nor column-major goes out in storage order."""

    def exchange(self, t):
        result = super().exchange(t)
        if t.flags.c_contiguous or t.flags.f_contiguous:
            return result
        stored = t.transpose(in_storage_order(t))
        return stored.reshape(t.shape).copy() if stored.flags.c_contiguous else result


class ExchangeAlignsItsPointer(Healthy):
    """A dense view of 64 bytes or more has its offset rounded down to a multiple of 16 bytes."""

    def exchange(self, t):
        result = super().exchange(t)
        base = t.base
        if not isinstance(base, np.ndarray) or not t.flags.c_contiguous or t.nbytes < 64:
            return result
        if base.dtype != t.dtype or not (base.flags.c_contiguous or base.flags.f_contiguous):
            return result
        offset = t.ctypes.data - base.ctypes.data
        if offset % 16 == 0 or not 0 <= offset <= base.nbytes - t.nbytes:
            return result
        start = offset // 16 * 16 // t.itemsize
        return base.ravel("K")[start : start + t.size].reshape(t.shape).copy()


class ConcatIntoPlacesPiecesByAddress(Healthy):
    """Pieces go at rising addresses, so a destination reversed on that axis has them swapped."""

    def concat(self, tensors, axis, out=None):
        result = super().concat(tensors, axis, out=out)
        if out is not None and out.size and out.strides[axis] < 0:
            return super().concat(tensors[::-1], axis, out=out)
        return result


class IndexSelectIntoCopiesRowsForwards(Healthy):
    """Rows of 8 cells or more are block-copied into a destination whose last stride is -1."""

    def index_select(self, t, axis, indices, out=None):
        result = super().index_select(t, axis, indices, out=out)
        if (
            out is not None
            and out.ndim >= 2
            and axis % t.ndim != t.ndim - 1
            and out.shape[-1] >= 8
            and out.strides[-1] == -out.itemsize
            and t.strides[-1] == t.itemsize
        ):
            out[...] = out[..., ::-1].copy()
        return result


class PadIntoTrustsZeroedMemory(Healthy):
    """A constant pad with zero bits skips the border, so a destination keeps old cells there."""

    def pad(self, t, before, after, mode, value, out=None):
        result = super().pad(t, before, after, mode, value)
        if out is None:
            return result
        if mode == "constant" and value == 0 and t.ndim:
            inner = tuple(slice(b, b + n) for b, n in zip(before, t.shape, strict=True))
            out[inner] = result[inner]
        else:
            out[...] = result
        return out


FAULTS = {
    PickIgnoresNewAxisBetweenIndices: "pick",
    PickWalksMaskInStorageOrder: "pick",
    PickWrapsNegativeInIndexType: "pick",
    PickTakesSortedIndexForRange: "pick",
    PickSkipsBroadcastOfEqualCounts: "pick",
    PickCountsMaskBlocksInAByte: "pick",
    PutCyclesItsSource: "put",
    PutByMaskWritesAFlatCopy: "put",
    PutByIndexIgnoresOverlap: "put",
    PutWalksReversedIndexForwards: "put",
    PutCopyKeepsZeroStrides: "put_copy",
    PutCopyOfNothingIsItsInput: "put_copy",
    TriangleClampsByColumns: "triangle",
    TriangleSkipsTileWithOneCell: "triangle",
    TriangleWalksBatchInStorageOrder: "triangle",
    ExchangeKnowsOnlyTwoOrders: "exchange",
    ExchangeAlignsItsPointer: "exchange",
    ConcatIntoPlacesPiecesByAddress: "concat",
    IndexSelectIntoCopiesRowsForwards: "index_select",
    PadIntoTrustsZeroedMemory: "pad",
}
