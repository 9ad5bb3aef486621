//! The protocol's numbers are signed, and Rust libraries mostly take `usize`.

use crate::{Outcome, unsupported};

/// No caller could pass a negative number here, so the library has nothing to answer for.
pub fn unsigned(number: i64) -> Outcome<usize> {
    usize::try_from(number).or_else(|_| unsupported("the argument is unsigned"))
}

pub fn all_unsigned(numbers: &[i64]) -> Outcome<Vec<usize>> {
    numbers.iter().copied().map(unsigned).collect()
}
