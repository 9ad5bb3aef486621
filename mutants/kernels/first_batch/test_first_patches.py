"""Cuts images into patches (im2col), in NumPy."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

import tensorlaws

FAULTS = {
    "pointwise_judged_by_shape": "1x1 is a plain copy; needs padding and a step that keep shape",
    "tiling_ignores_dilation": "tiling omits dilation; needs window == step, no pad, dilation",
    "row_pitch_from_width": "row pitch is taken as width; needs no pad, unit columns, row gaps",
    "right_border_uses_top_pad": "the right border is cleared by pad_h; needs pad_h < pad_w",
}


def positions(size, window, step, pad, dilation):
    return (size + 2 * pad - dilation * (window - 1) - 1) // step + 1


def with_border(image, pad, fault):
    n, c, h, w = image.shape
    top, left = pad
    # Stands for a reused workspace, whose old contents are not zeros.
    work = np.ones((n, c, h + 2 * top, w + 2 * left), image.dtype)
    right = top if fault == "right_border_uses_top_pad" else left
    work[:, :, :top] = 0
    work[:, :, top + h :] = 0
    work[:, :, :, :left] = 0
    work[:, :, :, left + w : left + w + right] = 0
    work[:, :, top : top + h, left : left + w] = image
    return work


def im2col(image, out, step, pad, dilation, fault=None):
    """Fills out[n, c, window row, window column, patch row, patch column]."""
    n, c, h, w = image.shape
    kh, kw, oh, ow = out.shape[2:]
    if fault == "pointwise_judged_by_shape":
        same = (oh, ow) == (h, w)
    else:
        same = step == (1, 1) and pad == (0, 0)
    if (kh, kw) == (1, 1) and same:
        out[:, :, 0, 0] = image
        return

    tiling = step == (kh, kw) and pad == (0, 0)
    if tiling and (dilation == (1, 1) or fault == "tiling_ignores_dilation"):
        tiles = image[:, :, : oh * kh, : ow * kw].reshape(n, c, oh, kh, ow, kw)
        out[...] = tiles.transpose(0, 1, 3, 5, 2, 4)
        return

    if pad != (0, 0):
        image = with_border(image, pad, fault)
    sn, sc, sh, sw = image.strides
    if fault == "row_pitch_from_width" and sw == image.itemsize:
        sh = image.shape[3] * sw
    strides = sn, sc, sh * dilation[0], sw * dilation[1], sh * step[0], sw * step[1]
    out[...] = as_strided(image, out.shape, strides, writeable=False)


@pytest.mark.parametrize("fault", [None, *FAULTS])
@tensorlaws.kernel(arrays="numpy", dtypes=["u8", "f16", "f32"])
def test_im2col(k, fault):
    n, c, h, w = k.extents("n c h w")
    kh, kw = k.integer("kh", 1, 4), k.integer("kw", 1, 4)
    step = k.integer("step_h", 1, 3), k.integer("step_w", 1, 3)
    pad = k.integer("pad_h", 0, 2), k.integer("pad_w", 0, 2)
    dilation = k.integer("dilation_h", 1, 2), k.integer("dilation_w", 1, 2)
    oh = positions(h, kh, step[0], pad[0], dilation[0])
    ow = positions(w, kw, step[1], pad[1], dilation[1])
    k.assume(oh > 0 and ow > 0)
    image = k.input("image", [n, c, h, w])
    out = k.output("out", [n, c, kh, kw, oh, ow])
    k.call(im2col, image, out, step, pad, dilation, fault)
    padded = np.pad(image.model, [(0, 0), (0, 0), (pad[0], pad[0]), (pad[1], pad[1])])
    for i, j in np.ndindex(kh, kw):
        rows = np.arange(oh) * step[0] + i * dilation[0]
        cols = np.arange(ow) * step[1] + j * dilation[1]
        out.model[:, :, i, j] = padded[:, :, rows[:, None], cols]
