"""Cut an image into the patches of a strided, dilated, zero-padded convolution (NumPy)."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

import tensorlaws

FAULTS = {
    "pointwise_judged_by_shape": "1x1 is a copy if sizes match; needs padding that undoes a step",
    "trailing_padding_overlooked": "pads only if top or left do; needs bottom or right alone",
    "row_pitch_from_width": "rows assumed to abut; needs no padding, dense rows and a loose pitch",
}


def im2col(image, out, steps, dilations, pads, fault=None):
    """`out` is [batch, channels, taps down, taps across, rows, columns]."""
    top, bottom, left, right = pads

    if fault == "pointwise_judged_by_shape":
        unmoved = out.shape[4:] == image.shape[2:]
    else:
        unmoved = steps == (1, 1) and not any(pads)
    if out.shape[2:4] == (1, 1) and unmoved:
        out[:, :, 0, 0] = image
        return

    if any((top, left) if fault == "trailing_padding_overlooked" else pads):
        image = np.pad(image, [(0, 0), (0, 0), (top, bottom), (left, right)])

    batch, channel, row, column = image.strides
    if fault == "row_pitch_from_width" and column == image.itemsize:
        row = image.shape[3] * column
    taps = (row * dilations[0], column * dilations[1])
    moves = (row * steps[0], column * steps[1])
    out[...] = as_strided(image, out.shape, (batch, channel, *taps, *moves), writeable=False)


def _draw_pads(k):
    padding = k.choice("padding", ["none", "even", "uneven"])
    if padding == "none":
        return (0, 0, 0, 0)
    top, left = k.integer("top", 0, 2), k.integer("left", 0, 2)
    if padding == "even":
        return (top, top, left, left)
    return (top, k.integer("bottom", 0, 2), left, k.integer("right", 0, 2))


def _tap_positions(size, before, after, taps, step, dilation):
    """[taps, outputs] positions in the image; those outside it are padding."""
    outputs = (size + before + after - (taps - 1) * dilation - 1) // step + 1
    return np.arange(taps)[:, None] * dilation + np.arange(outputs) * step - before


@pytest.mark.parametrize("fault", [None, *FAULTS])
@tensorlaws.kernel(arrays="numpy", dtypes=["u8", "f16", "f32"])
def test_im2col(k, fault):
    batch, channels, height, width = k.extents("batch channels height width")
    taps = (k.integer("taps_down", 1, 3), k.integer("taps_across", 1, 3))
    steps = (k.integer("step_down", 1, 3), k.integer("step_across", 1, 3))
    dilations = (k.integer("dilation_down", 1, 2), k.integer("dilation_across", 1, 2))
    pads = _draw_pads(k)
    # Grown where needed, so that at least one patch fits.
    height = max(height, (taps[0] - 1) * dilations[0] + 1 - sum(pads[:2]))
    width = max(width, (taps[1] - 1) * dilations[1] + 1 - sum(pads[2:]))
    y = _tap_positions(height, *pads[:2], taps[0], steps[0], dilations[0])
    x = _tap_positions(width, *pads[2:], taps[1], steps[1], dilations[1])

    image = k.input("image", [batch, channels, height, width])
    out = k.output("out", [batch, channels, *taps, y.shape[1], x.shape[1]])
    k.call(im2col, image, out, steps, dilations, pads, fault=fault)

    y, x = y[:, None, :, None], x[None, :, None, :]
    inside = (y >= 0) & (y < height) & (x >= 0) & (x < width)
    cells = image.model[:, :, y.clip(0, height - 1), x.clip(0, width - 1)]
    out.model[...] = np.where(inside, cells, 0)
