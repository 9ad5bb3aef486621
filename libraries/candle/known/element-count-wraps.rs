// Library: candle 0.11.1
// Request: `one_cell.reshape((274177, 67280421310721))`
// Gives: a tensor of that shape in a release build, as the count wraps to 1
// Right: an error
// Kind: acceptance, extreme
// Upstream: reported, https://github.com/huggingface/candle/pull/3971

use candle_core::{Device::Cpu, Result, Tensor};
use std::panic::{AssertUnwindSafe, catch_unwind};

fn main() -> Result<()> {
    let one_cell = Tensor::new(&[1f32], &Cpu)?;
    // The extents multiply to 2^64 + 1. A panic is a refusal too, and is what a debug build gives.
    let reshape = AssertUnwindSafe(|| one_cell.reshape((274177, 67280421310721)).is_ok());
    assert!(!catch_unwind(reshape).unwrap_or(false), "one cell took a shape of 2^64 + 1");
    Ok(())
}
