//! Keeps the tensors of one program, and hands its steps to the library.

use std::mem;

use serde_json::{Value, json};

use crate::cells::{Bits, Cells};
use crate::request::{AnyOperation, Step};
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

    fn apply(&self, input: &str, operation: AnyOperation) -> Outcome<L::Tensor> {
        let Self { library, tensors } = self;
        let input = &tensors[input];
        match operation {
            AnyOperation::Plain(operation) => library.apply(input, operation, tensors),
            AnyOperation::Extension(operation) => {
                library.apply_extension(input, operation, tensors)
            }
        }
    }

    fn apply_into(&self, input: &str, operation: AnyOperation, out: &mut L::Tensor) -> Outcome<()> {
        let Self { library, tensors } = self;
        let input = &tensors[input];
        match operation {
            AnyOperation::Plain(operation) => library.apply_into(input, operation, tensors, out),
            AnyOperation::Extension(operation) => {
                library.apply_extension_into(input, operation, tensors, out)
            }
        }
    }
}

fn named<'a, T>(tensors: &'a mut Tensors<T>, name: &str) -> &'a mut T {
    tensors.get_mut(name).expect("tensorlaws names only tensors that were made")
}

impl<L: Library<Tensor: Clone>> Program for Running<L> {
    fn run(&mut self, step: Step) -> Outcome<Value> {
        Ok(match step {
            Step::FromValues { out, dims, values } => {
                self.keep(out, self.library.with_values(&dims, values.to_vec())?)
            }
            Step::FromCycle { out, dims, values } => {
                let count = dims.iter().product::<i64>() as usize;
                self.keep(out, self.library.with_values(&dims, values.repeated_to(count))?)
            }
            Step::Filled { out, dims, value } => {
                self.keep(out, self.library.filled(&dims, value.to_cell())?)
            }
            Step::Apply { r#in, out, operation } => {
                let result = self.apply(&r#in, operation)?;
                self.keep(out, result)
            }
            Step::ApplyInto { r#in, into, operation } => {
                // The map cannot lend it beside the inputs, so a clone holds its place.
                let clone = self.tensors[&into].clone();
                let mut out = mem::replace(named(&mut self.tensors, &into), clone);
                let outcome = self.apply_into(&r#in, operation, &mut out);
                *named(&mut self.tensors, &into) = out;
                outcome.map(|()| json!({}))?
            }
            Step::Dims { r#in } => json!({"dims": L::dims(&self.tensors[&r#in])}),
            Step::Values { r#in } => {
                json!({"values": Cells::of(&L::values(&self.tensors[&r#in])?)})
            }
            Step::Sample { r#in, indices } => {
                let cells = L::values(&self.tensors[&r#in])?;
                let samples = Vec::from_iter(indices.into_iter().map(|index| cells[index]));
                json!({"values": Cells::of(&samples)})
            }
            Step::Read { r#in, at } => {
                json!({"value": Bits::text_of(L::read(&self.tensors[&r#in], &at)?)})
            }
            Step::Write { r#in, at, value } => {
                L::write(named(&mut self.tensors, &r#in), &at, value.to_cell())?;
                json!({})
            }
            Step::Assign { r#in, from } => {
                // The map cannot lend both tensors at once, and they may be the same one.
                let source = self.tensors[&from].clone();
                L::assign(named(&mut self.tensors, &r#in), &source)?;
                json!({})
            }
            Step::Put { r#in, items, from } => {
                let source = self.tensors[&from].clone();
                self.library.put(named(&mut self.tensors, &r#in), &items, &source)?;
                json!({})
            }
        })
    }
}
