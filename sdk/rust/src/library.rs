//! What a library implements, and the two ways in which it can say no.

use std::collections::HashMap;

use bytemuck::Pod;
use serde::Serialize;

use crate::{Extension, Operation, PickItem};

/// A tensor library, for one element type. Pass arguments straight on: a check here hides a fault
/// there. A panic counts as a refusal.
pub trait Library {
    type Cell: Pod;
    type Tensor;

    fn with_values(&self, dims: &[i64], cells: Vec<Self::Cell>) -> Outcome<Self::Tensor>;
    fn filled(&self, dims: &[i64], cell: Self::Cell) -> Outcome<Self::Tensor>;
    fn dims(tensor: &Self::Tensor) -> &[usize];
    /// Every cell, in row-major order.
    fn values(tensor: &Self::Tensor) -> Outcome<Vec<Self::Cell>>;
    fn read(tensor: &Self::Tensor, at: &[i64]) -> Outcome<Self::Cell>;
    fn write(tensor: &mut Self::Tensor, at: &[i64], cell: Self::Cell) -> Outcome<()>;
    fn assign(target: &mut Self::Tensor, source: &Self::Tensor) -> Outcome<()>;
    /// `tensors` holds the further inputs that `operation` names.
    fn apply(
        &self,
        input: &Self::Tensor,
        operation: Operation,
        tensors: &Tensors<Self::Tensor>,
    ) -> Outcome<Self::Tensor>;

    /// As [`apply`](Self::apply).
    fn apply_extension(
        &self,
        _input: &Self::Tensor,
        _extension: Extension,
        _tensors: &Tensors<Self::Tensor>,
    ) -> Outcome<Self::Tensor> {
        unsupported("the worker has no `apply_extension`")
    }

    /// `target[items] = source`, where `source` is broadcast.
    fn put(
        &self,
        _target: &mut Self::Tensor,
        _items: &[PickItem],
        _source: &Self::Tensor,
    ) -> Outcome<()> {
        unsupported("the worker has no `put`")
    }

    /// Writes the result to `out`, which has its shape. See [`crate::serve_with_destinations`].
    fn apply_into(
        &self,
        _input: &Self::Tensor,
        _operation: Operation,
        _tensors: &Tensors<Self::Tensor>,
        _out: &mut Self::Tensor,
    ) -> Outcome<()> {
        unsupported("the worker has no `apply_into`")
    }

    /// As [`apply_into`](Self::apply_into).
    fn apply_extension_into(
        &self,
        _input: &Self::Tensor,
        _extension: Extension,
        _tensors: &Tensors<Self::Tensor>,
        _out: &mut Self::Tensor,
    ) -> Outcome<()> {
        unsupported("the worker has no `apply_extension_into`")
    }
}

/// The tensors of a program, by name.
pub type Tensors<T> = HashMap<String, T>;

pub type Outcome<T> = Result<T, Rejection>;

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Rejection {
    /// The library gave an error, which is right only for an invalid request.
    Refused(String),
    /// The library does not offer this, so the case is skipped.
    Unsupported(&'static str),
}

/// Lets `?` turn a library's error into a refusal.
impl<E: std::error::Error> From<E> for Rejection {
    fn from(error: E) -> Self {
        Self::Refused(error.to_string())
    }
}

pub fn unsupported<T>(reason: &'static str) -> Outcome<T> {
    Err(Rejection::Unsupported(reason))
}
