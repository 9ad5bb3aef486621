// Library: ndarray 0.17.2
// Request: `zeros((2, 3, 4, 5)).permute_axes([3, 0, 1, 2])`
// Gives: the shape [5, 4, 3, 2]
// Right: [5, 2, 3, 4], as `permuted_axes` gives
// Kind: silent, everyday
// Upstream: mended, https://github.com/rust-ndarray/ndarray/pull/1596

use ndarray::Array4;

fn main() {
    let mut array = Array4::<f32>::zeros((2, 3, 4, 5));
    assert_eq!(array.view().permuted_axes([3, 0, 1, 2]).shape(), [5, 2, 3, 4]);
    array.permute_axes([3, 0, 1, 2]);
    assert_eq!(array.shape(), [5, 2, 3, 4]);
}
