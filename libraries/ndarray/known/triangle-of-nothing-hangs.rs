// Library: ndarray 0.17.2
// Request: `zeros(vec![1 << 40, 2, 0]).triu(0)`
// Gives: a hang
// Right: an empty array, at once
// Kind: hang, extreme
// Upstream: none found

// It visits each of the empty rows. The worker skips such a request. There is no case file, because
// each replay would wait for the deadline.

use ndarray::ArrayD;

fn main() {
    assert!(ArrayD::<f32>::zeros(vec![1 << 40, 2, 0]).triu(0).is_empty());
}
