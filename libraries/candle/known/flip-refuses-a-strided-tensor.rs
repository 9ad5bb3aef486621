// Library: candle 0.11.1
// Request: `[[1, 2], [3, 4]].t().flip(&[0])`
// Gives: the error "index-select only supports contiguous tensors"
// Right: [[2, 4], [1, 3]]
// Kind: refusal, everyday
// Upstream: none found

use candle_core::{Device::Cpu, Result, Tensor};

fn main() -> Result<()> {
    let transposed = Tensor::new(&[[1f32, 2.], [3., 4.]], &Cpu)?.t()?;
    let flipped = transposed.flip(&[0]).expect("flip asks for no layout");
    assert_eq!(flipped.to_vec2::<f32>()?, [[2., 4.], [1., 3.]]);
    Ok(())
}
