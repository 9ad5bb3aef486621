"""A toy graph compiler over NumPy, and ten faults that show only when a tensor is not an output."""

import functools
import itertools

import numpy as np


def along(t, axis, indices):
    return t.take(np.array(indices, np.intp), axis)


def padded(t, widths, mode, value):
    extra = {"constant_values": np.uint32(value)} if mode == "constant" else {}
    return np.pad(t, widths, mode, **extra) if widths else t


KERNELS = {
    "clone": np.copy,
    "reshape": np.reshape,
    "permute": np.transpose,
    "broadcast": np.broadcast_to,
    "slice": along,
    "take": along,
    "concat": lambda *operands: np.concatenate(operands[:-1], operands[-1]),
    "pad": padded,
    "tile": np.tile,
    "repeat": lambda t, axis, counts: t.repeat(np.array(counts, np.intp), axis),
    "roll": lambda t, axis, shift: np.roll(t, shift, axis),
    "pointwise": lambda t: np.asarray(t.view("f4") * np.float32(1)).view("u4"),
}


class Node:
    """An operation on `inputs`, or a leaf whose one argument is an array of bit patterns."""

    def __init__(self, op, inputs, *args):
        self.op, self.inputs, self.args = op, inputs, args
        self.shape = self.run([np.zeros(t.shape, "u4") for t in inputs]).shape
        self.ndim = len(self.shape)

    def run(self, arrays):
        return np.asarray(KERNELS[self.op](*arrays, *self.args)) if arrays else self.args[0]


def evaluate(node, known):
    if node not in known:
        known[node] = node.run([evaluate(t, known) for t in node.inputs])
    return known[node]


def shifted(span, by):
    return range(span.start + by, span.stop + by, span.step)


class Healthy:
    tracing = False

    def profile(self):
        bounds = {"max_argument": 2**20, "min_argument": -(2**20)}
        return {"invalid_requests": False, "aliasing": "never", "huge_empty_shapes": False} | bounds

    def from_values(self, dims, values):
        cells = np.array(values, "u4").reshape(dims)
        return Node("constant", [], cells) if self.tracing else cells

    def filled(self, dims, fill):
        return self.from_values(dims, np.full(dims, fill, "u4"))

    def dims(self, t):
        return list(t.shape)

    def values(self, t):
        return t.tobytes()

    def clone(self, t):
        return Node("clone", [t])

    def reshape(self, t, dims):
        return Node("reshape", [t], tuple(dims))

    def permute(self, t, axes):
        return Node("permute", [t], tuple(axis % t.ndim for axis in axes))

    def transpose(self, t, a, b):
        a, b = a % max(t.ndim, 1), b % max(t.ndim, 1)
        return self.permute(t, [{a: b, b: a}.get(k, k) for k in range(t.ndim)])

    def broadcast_to(self, t, dims):
        return Node("broadcast", [t], tuple(dims))

    def slice(self, t, axis, start, stop, step):
        return Node("slice", [t], axis % t.ndim, range(t.shape[axis])[start:stop:step])

    def select(self, t, axis, index):
        return Node("take", [t], axis % t.ndim, index)

    def squeeze(self, t, axis):
        return self.reshape(t, [n for k, n in enumerate(t.shape) if k != axis % t.ndim])

    def unsqueeze(self, t, axis):
        axis %= t.ndim + 1
        return self.reshape(t, [*t.shape[:axis], 1, *t.shape[axis:]])

    def flip(self, t, axis):
        return self.slice(t, axis, None, None, -1)

    def index_select(self, t, axis, indices):
        return Node("take", [t], axis % t.ndim, tuple(indices))

    def split(self, t, axis, sizes):
        cuts = itertools.pairwise([0, *itertools.accumulate(sizes)])
        return [self.slice(t, axis, start, stop, 1) for start, stop in cuts]

    def concat(self, tensors, axis):
        return Node("concat", list(tensors), axis % tensors[0].ndim)

    def pad(self, t, before, after, mode, value):
        return Node("pad", [t], tuple(zip(before, after, strict=True)), mode, value)

    def tile(self, t, counts):
        return Node("tile", [t], tuple(counts))

    def repeat(self, t, axis, counts):
        return Node("repeat", [t], axis % t.ndim, tuple(counts))

    def roll(self, t, axis, shift):
        return Node("roll", [t], axis % t.ndim, shift)

    def pointwise(self, t):
        return Node("pointwise", [t])

    def compile(self, function):
        graph = []

        def call(*arrays):
            if not graph:
                leaves = [Node("input", [], array) for array in arrays]
                self.tracing = True
                try:
                    outputs = list(function(*leaves))
                finally:
                    self.tracing = False
                graph.extend([leaves, self.optimise(outputs)])
            if [leaf.shape for leaf in graph[0]] != [array.shape for array in arrays]:
                raise ValueError("the graph is for other shapes")
            known = dict(zip(graph[0], arrays, strict=True))
            return [evaluate(node, known).copy() for node in graph[1]]

        return call

    def optimise(self, outputs):
        kept, seen = set(), {}

        @functools.cache
        def visit(old):
            new = old
            if old.inputs:
                new = Node(old.op, [visit(t) for t in old.inputs], *old.args)
                key = self.sharing_key(new)
                new = seen[key] if key in seen and old not in outputs else self.rewrite(new, kept)
                seen.setdefault(key, new)
            if old in outputs:
                kept.add(new)
            return new

        return [visit(node) for node in outputs]

    def rewrite(self, node, kept):
        """A rule named `a_of_b` gets an `a`, its operand `b`, and the operand of that."""
        if kept.intersection(node.inputs):
            return node
        inner = node.inputs[0]
        if all(t.op == "constant" for t in node.inputs):
            return Node("constant", [], self.fold(node, [t.args[0] for t in node.inputs]))
        if inner.op == "clone":
            return self.rewrite(Node(node.op, inner.inputs + node.inputs[1:], *node.args), kept)
        rule = getattr(self, f"{node.op}_of_{inner.op}", None)
        return (rule and rule(node, inner, inner.inputs[0])) or node

    def sharing_key(self, node):
        return node.op, *node.inputs, *node.args

    def fold(self, node, arrays):
        return node.run(arrays)

    def reshape_of_reshape(self, node, inner, x):
        return Node("reshape", [x], node.shape)

    def reshape_of_broadcast(self, node, inner, x):
        if x.ndim <= node.ndim and self.can_broadcast_instead(node.shape, inner.shape, x.shape):
            return Node("broadcast", [x], node.shape)
        return None

    def can_broadcast_instead(self, new, old, source):
        return (1,) * len(old) + new == (1,) * len(new) + old

    def permute_of_permute(self, node, inner, x):
        axes = tuple(inner.args[0][k] for k in node.args[0])
        return x if axes == tuple(range(x.ndim)) else Node("permute", [x], axes)

    def roll_of_permute(self, node, inner, x):
        moved = Node(node.op, [x], self.source_axis(node, inner.args[0]), node.args[1])
        return Node("permute", [moved], *inner.args)

    repeat_of_permute = roll_of_permute

    def source_axis(self, node, axes):
        return axes[node.args[0]]

    def slice_of_slice(self, node, inner, x):
        (axis, outer), (inner_axis, span) = node.args, inner.args
        if axis != inner_axis or not outer:
            return None
        step = span.step * outer.step if len(outer) > 1 else 1
        start = self.merged_start(outer, span, x.shape[axis])
        return Node("slice", [x], axis, range(start, start + step * len(outer), step))

    def merged_start(self, outer, span, extent):
        return span[outer[0]]

    def slice_of_pad(self, node, inner, x):
        (axis, span), (widths, mode, value) = node.args, inner.args
        crop = span and self.interior(span, widths[axis][0], x.shape[axis])
        if not crop:
            return None
        rest = tuple((0, 0) if k == axis else pair for k, pair in enumerate(widths))
        return Node("pad", [Node("slice", [x], axis, crop)], rest, mode, value)

    def interior(self, span, before, extent):
        crop = shifted(span, -before)
        return crop if 0 <= crop[0] < extent and 0 <= crop[-1] < extent else None

    def slice_of_concat(self, node, inner, x):
        axis, span = node.args
        if axis != inner.args[0] or span.step < 0:
            return None
        extents = [t.shape[axis] for t in inner.inputs]
        pairs = zip(inner.inputs, self.shares(span, extents), strict=True)
        return Node("concat", [Node("slice", [t], axis, share) for t, share in pairs], axis)

    def shares(self, span, extents):
        for extent in extents:
            start = span.start if span.start >= 0 else span.start % span.step
            yield range(start, min(span.stop, extent), span.step)
            span = shifted(span, -extent)

    def concat_of_slice(self, node, inner, x):
        axis = node.args[0]
        if any(t.op != "slice" or t.inputs != [x] or t.args[0] != axis for t in node.inputs):
            return None
        return x if self.covers([t.args[1] for t in node.inputs], x.shape[axis]) else None

    def covers(self, spans, extent):
        return list(itertools.chain(*spans)) == list(range(extent))

    def pad_of_pad(self, node, inner, x):
        if node.args[1] != inner.args[1] or not self.widths_add(*node.args[1:], inner.args[2]):
            return None
        pairs = zip(node.args[0], inner.args[0], strict=True)
        return Node("pad", [x], tuple((a + c, b + d) for (a, b), (c, d) in pairs), *node.args[1:])

    def widths_add(self, mode, value, inner_value):
        return mode == "edge" or (mode == "constant" and value == inner_value)


class PermutesCancelByShape(Healthy):
    """Two permutes cancel whenever they restore the shape."""

    def permute_of_permute(self, node, inner, x):
        return x if node.shape == x.shape else super().permute_of_permute(node, inner, x)


class RollTakesInverseAxis(Healthy):
    """A roll that is hoisted over a permute maps its axis through the inverse."""

    def source_axis(self, node, axes):
        return axes.index(node.args[0]) if node.op == "roll" else axes[node.args[0]]


class ReversalStartsAtStop(Healthy):
    """A backward slice of a strided one counts from the stop, not from the last cell."""

    def merged_start(self, outer, span, extent):
        slack = min(span.stop, extent) - 1 - span[-1] if outer.step < 0 < span.step else 0
        return span[outer[0]] + slack


class CropIgnoresOffset(Healthy):
    """A slice undoes a pad if it has the old extent, wherever it starts."""

    def interior(self, span, before, extent):
        whole = span.step == 1 and len(span) == extent
        return range(extent) if whole else super().interior(span, before, extent)


class StrideLosesPhase(Healthy):
    """A strided slice that is pushed into a concat loses its phase at the third operand."""

    def shares(self, span, extents):
        for k, share in enumerate(super().shares(span, extents)):
            entered = k >= 2 and span.start < sum(extents[:k])
            yield shifted(share, -share.start) if entered else share


class PiecesInAnyOrder(Healthy):
    """A concat of all the pieces of a tensor is that tensor, whatever their order."""

    def covers(self, spans, extent):
        return super().covers(sorted(spans, key=lambda span: span.start), extent)


class ReflectionsMerge(Healthy):
    """Two reflect pads merge as two edge pads do."""

    def widths_add(self, mode, value, inner_value):
        return mode == "reflect" or super().widths_add(mode, value, inner_value)


class ReshapeJoinsBroadcast(Healthy):
    """A reshape joins a broadcast whenever the source broadcasts to the new shape."""

    def can_broadcast_instead(self, new, old, source):
        return all(n in (1, m) for n, m in zip(source[::-1], new[::-1], strict=False))


class SharingIgnoresPadValue(Healthy):
    """Two pads of one tensor are shared though their values differ."""

    def sharing_key(self, node):
        key = super().sharing_key(node)
        return key[:-1] if node.op == "pad" else key


class FoldingIgnoresStrides(Healthy):
    """A folded reshape reads a folded permute in the order of its memory."""

    def fold(self, node, arrays):
        return node.run([arrays[0].ravel("K")] if node.op == "reshape" else arrays)


FAULTS = [
    PermutesCancelByShape,
    RollTakesInverseAxis,
    ReversalStartsAtStop,
    CropIgnoresOffset,
    StrideLosesPhase,
    PiecesInAnyOrder,
    ReflectionsMerge,
    ReshapeJoinsBroadcast,
    SharingIgnoresPadValue,
    FoldingIgnoresStrides,
]
