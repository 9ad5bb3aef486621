// Library: candle 0.11.1
// Request: `[1].broadcast_as(2).copy()`, then `zero_set()` on its `i(0)`
// Gives: [0, 0], as the copy keeps the stride of 0
// Right: [0, 1]
// Kind: silent, everyday
// Upstream: none found

use candle_core::{Device::Cpu, IndexOp, Result, Tensor};

fn main() -> Result<()> {
    let copy = Tensor::new(&[1f32], &Cpu)?.broadcast_as(2)?.copy()?;
    copy.i(0)?.zero_set()?;
    assert_eq!(copy.to_vec1::<f32>()?, [0., 1.]);
    Ok(())
}
