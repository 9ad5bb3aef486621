// Library: ndarray 0.17.2
// Request: `zeros(vec![1 << 40, 0]).insert_axis(Axis(1))`, then an `assign` to it
// Gives: a hang
// Right: nothing is copied, at once
// Kind: hang, extreme
// Upstream: none found

// The copy visits each of the empty rows. The worker skips such a request. There is no case file,
// because each replay would wait for the deadline.

use ndarray::{ArrayD, Axis};

fn main() {
    let mut target = ArrayD::<f32>::zeros(vec![1 << 40, 0]).insert_axis(Axis(1));
    target.assign(&ArrayD::zeros(vec![1 << 40, 1, 0]));
    assert!(target.is_empty());
}
