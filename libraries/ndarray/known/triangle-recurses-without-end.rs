// Library: ndarray 0.17.2
// Request: `Array3::ones((2, 2, 1).f()).tril(0)`
// Gives: a stack overflow
// Right: a copy, as in row-major order
// Kind: crash, everyday
// Upstream: reported, https://github.com/rust-ndarray/ndarray/issues/1615

// For a column-major array, `tril` swaps the last two axes and calls `triu`, which does the same.
// If one of them is a unit axis, the swapped array is still column-major, so neither ever returns.

use ndarray::{Array3, ShapeBuilder};

fn main() {
    let ones = Array3::<f32>::ones((2, 2, 1).f());
    assert_eq!(ones.tril(0), ones);
}
