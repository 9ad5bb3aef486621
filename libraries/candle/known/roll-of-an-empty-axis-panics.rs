// Library: candle 0.11.1
// Request: `zeros(0).roll(1, 0)`
// Gives: a panic, "attempt to calculate the remainder with a divisor of zero"
// Right: an empty tensor
// Kind: refusal, edge
// Upstream: none found

use candle_core::{DType, Device::Cpu, Result, Tensor};

fn main() -> Result<()> {
    let empty = Tensor::zeros(0, DType::F32, &Cpu)?;
    assert_eq!(empty.roll(1, 0)?.dims(), [0]);
    Ok(())
}
