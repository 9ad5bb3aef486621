import numpy as np
from fla_core_loader import conv, pack

import tensorlaws

DTYPES = ["f32", "f16", "bf16"]


def draw_batch(k):
    """The offsets of a ragged batch, and which places of its padded form hold a token."""
    # Each place is a program, which is slow in the interpreter.
    batch, width = k.extent("batch", max=8), k.extent("width", max=20)
    lengths = np.array(k.lengths("lengths", batch, max=width))
    side = k.choice("side", ["left", "right"])
    held = np.arange(width) < lengths[:, None]
    offsets = k.table("cu_seqlens", [0, *lengths.cumsum().tolist()])
    return offsets, side, held[:, ::-1] if side == "left" else held


@tensorlaws.kernel(arrays="torch", dtypes=DTYPES)
def test_pack_sequence(k):
    offsets, side, held = draw_batch(k)
    x = k.input("x", [*held.shape, k.extent("dim")])
    k.expect(k.call(pack.pack_sequence, x, offsets, side), x.model[held])


@tensorlaws.kernel(arrays="torch", dtypes=DTYPES)
def test_unpack_sequence(k):
    offsets, side, held = draw_batch(k)
    dim = k.extent("dim")
    x = k.input("x", [int(held.sum()), dim])
    padded = np.zeros((*held.shape, dim), x.model.dtype)
    padded[held] = x.model
    k.expect(k.call(pack.unpack_sequence, x, offsets, side, padded.shape), padded)


# The cells pass through f32, and the old state is added to zeros.
@tensorlaws.kernel(arrays="torch", dtypes=DTYPES, nans=False, negative_zero=False)
def test_causal_conv1d_update_states(k):
    batch, dim = k.extent("batch", max=8), k.extent("dim")
    width = k.integer("width", 1, 5)
    if k.choice("ragged", [False, True]):
        ends = np.cumsum(k.lengths("lengths", batch)).tolist()
        x, offsets = k.input("x", [1, ends[-1], dim]), k.table("cu_seqlens", [0, *ends])
        sequences = np.split(x.model[0], ends[:-1])
    else:
        x, offsets = k.input("x", [batch, k.extent("tokens"), dim]), None
        sequences = x.model
    old = k.input("state", [batch, dim, width]) if k.choice("resumes", [False, True]) else None
    before = np.zeros((batch, dim, width), x.model.dtype) if old is None else old.model
    new = [np.hstack([a, b.T])[:, -width:] for a, b in zip(before, sequences, strict=True)]
    k.expect(k.call(conv.causal_conv1d_update_states, x, width, old, offsets), np.stack(new))
