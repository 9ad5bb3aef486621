// Library: candle 0.11.1
// Request: `Tensor::cat(&[&vector], 5)`
// Gives: the vector
// Right: an error, as with two tensors
// Kind: acceptance, invalid
// Upstream: none found

use candle_core::{Device::Cpu, Result, Tensor};

fn main() -> Result<()> {
    let vector = Tensor::new(&[1f32, 2.], &Cpu)?;
    assert!(Tensor::cat(&[&vector, &vector], 5).is_err());
    assert!(Tensor::cat(&[&vector], 5).is_err(), "a vector has no axis 5");
    Ok(())
}
