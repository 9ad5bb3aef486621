"""Megatron Core's Triton kernels that only move cells."""

import numpy as np
from megatron_core_loader import contiguous_rows, conv, tensor_masked_update, tensor_ops

import tensorlaws

check = tensorlaws.kernel(arrays="torch", dtypes=["f16", "bf16", "f32"])


@check
def test_tensor_masked_update(k):
    batch, slots, *row = k.extents("batch slots a b c")
    row = row[: k.integer("rank", 1, 3)]
    states = k.inout("states", [slots, *row], pool=True)
    new = k.input("new", [batch, *row])
    at = k.indices("at", [batch], into=states, distinct=True, skip=-1, dense_from=0)
    k.call(tensor_masked_update, states, at, new)
    live = at.model >= 0
    states.model[at.model[live]] = new.model[live]


@check
def test_tensor_merge(k):
    first, second, rows, width = k.extents("first second rows width")
    # It asserts that all three are contiguous.
    a = k.input("a", [first, width], dense_from=0)
    b = k.input("b", [second, width], dense_from=0)
    out = k.output("out", [max(rows, first), width], dense_from=0)
    cut = k.integer("cut", 0, first)
    k.call(tensor_ops.tensor_merge, a, b, k.table("cut", [cut]), out, check_bounds=True)
    merged = np.concatenate([a.model[:cut], b.model])[: len(out.model)]
    out.model[: len(merged)] = merged


@check
def test_contiguous_rows(k):
    x = k.input("x", k.extents("a b c"))
    k.expect(k.call(contiguous_rows, x), x.model)


@check
def test_conv_carry_states(k):
    batch, channels = k.extents("batch channels")
    taps = k.extent("taps", max=8)  # The kernel unrolls them.
    lengths = k.lengths("lengths", batch)
    k.assume(sum(lengths) > 0)
    starts = np.cumsum([0, *lengths])
    # Its offsets have 32 bits, which a step of the default 16,384 tokens does not exhaust.
    x = k.input("x", [sum(lengths), channels], far=False)
    old = k.input("old", [batch, channels, taps], dense_from=2, far=False)
    table = k.table("starts", starts, dense_from=0)
    new = k.call(conv.causal_conv1d_varlen_carry_states, x, table, old)
    slices = np.split(x.model.T, starts[1:-1], axis=1)
    k.expect(
        new, np.stack([np.hstack(two)[:, -taps:] for two in zip(old.model, slices, strict=True)])
    )
