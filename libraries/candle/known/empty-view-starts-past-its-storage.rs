// Library: candle 0.11.1
// Request: `zeros((0, 2)).i((.., 1)).to_vec1()`
// Gives: a panic, "range start index 1 out of range for slice of length 0"
// Right: []
// Kind: refusal, edge
// Upstream: none found

use candle_core::{DType, Device::Cpu, IndexOp, Result, Tensor};

fn main() -> Result<()> {
    let column = Tensor::zeros((0, 2), DType::F32, &Cpu)?.i((.., 1))?;
    assert_eq!(column.to_vec1::<f32>()?.len(), 0);
    Ok(())
}
