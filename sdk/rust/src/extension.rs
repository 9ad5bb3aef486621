//! The requests that `Operation` and `Item` cannot gain, since a worker may match those in full.

use serde::Deserialize;

use crate::Range;

/// Makes a tensor from another, as an [`Operation`](crate::Operation) does.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Extension {
    Pick { items: Vec<PickItem> },
    PutCopy { items: Vec<PickItem>, from: String },
    Triangle { upper: bool, diagonal: i64 },
    Exchange,
}

/// One entry of a `pick` or a `put`. The entries of an index or a mask are in row-major order.
#[derive(Deserialize)]
#[non_exhaustive]
pub enum PickItem {
    #[serde(rename = "new")]
    NewAxis,
    #[serde(rename = "...")]
    Ellipsis,
    #[serde(untagged)]
    Integer(i64),
    #[serde(untagged)]
    Range(Range),
    /// Its `dtype` is one of the profile's `index_dtypes`.
    #[serde(untagged)]
    Index { dims: Vec<i64>, indices: Vec<i64>, dtype: String, layout: Layout },
    #[serde(untagged)]
    Mask { dims: Vec<i64>, mask: Vec<bool>, layout: Layout },
}

/// How to lay an index or a mask out in memory, as nearly as the library can. It changes no result.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Layout {
    Dense,
    ColumnMajor,
    /// Every stride is negative.
    Reversed,
    /// Every other cell of a parent, along the last axis.
    Gappy,
    /// A stride of 0 along each axis where the entries do not change.
    Broadcast,
}
