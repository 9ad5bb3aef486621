//! Keeps the tensors of one program, and hands its steps to the library.

use serde_json::{Value, json};

use crate::cells::{Bits, Cells};
use crate::request::Step;
use crate::{Library, Outcome, Tensors};

/// Hides the element type, which changes from one program to the next.
pub trait Program {
    fn run(&mut self, step: Step) -> Outcome<Value>;
}

/// A program with no tensors yet.
pub fn program_on<L: Library<Tensor: Clone> + 'static>(library: L) -> Box<dyn Program> {
    Box::new(Running { library, tensors: Tensors::new() })
}

struct Running<L: Library> {
    library: L,
    tensors: Tensors<L::Tensor>,
}

impl<L: Library> Running<L> {
    fn keep(&mut self, name: String, tensor: L::Tensor) -> Value {
        self.tensors.insert(name, tensor);
        json!({})
    }

    fn tensor_mut(&mut self, name: &str) -> &mut L::Tensor {
        self.tensors.get_mut(name).expect("tensorlaws names only tensors that were made")
    }
}

impl<L: Library<Tensor: Clone>> Program for Running<L> {
    fn run(&mut self, step: Step) -> Outcome<Value> {
        Ok(match step {
            Step::FromValues { out, dims, values } => {
                self.keep(out, self.library.with_values(&dims, values.to_vec())?)
            }
            Step::Filled { out, dims, value } => {
                self.keep(out, self.library.filled(&dims, value.to_cell())?)
            }
            Step::Apply { r#in, out, operation } => {
                let result = self.library.apply(&self.tensors[&r#in], operation, &self.tensors)?;
                self.keep(out, result)
            }
            Step::Dims { r#in } => json!({"dims": L::dims(&self.tensors[&r#in])}),
            Step::Values { r#in } => {
                json!({"values": Cells::of(&L::values(&self.tensors[&r#in])?)})
            }
            Step::Read { r#in, at } => {
                json!({"value": Bits::text_of(L::read(&self.tensors[&r#in], &at)?)})
            }
            Step::Write { r#in, at, value } => {
                L::write(self.tensor_mut(&r#in), &at, value.to_cell())?;
                json!({})
            }
            Step::Assign { r#in, from } => {
                // The map cannot lend both tensors at once, and they may be the same one.
                let source = self.tensors[&from].clone();
                L::assign(self.tensor_mut(&r#in), &source)?;
                json!({})
            }
        })
    }
}
