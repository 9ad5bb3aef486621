//! The requests of the protocol. Their fields have the protocol's names.

use std::collections::HashMap;

use serde::Deserialize;

use crate::cells::{Bits, Cells};
use crate::{Extension, PickItem};

/// One value for each of the profile's `options`.
pub type Options = HashMap<String, String>;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Request {
    Hello,
    Begin {
        dtype: String,
        options: Options,
    },
    #[serde(untagged)]
    Step(Step),
}

/// A request within a program.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Step {
    FromValues {
        out: String,
        dims: Vec<i64>,
        values: Cells,
    },
    FromCycle {
        out: String,
        dims: Vec<i64>,
        values: Cells,
    },
    Filled {
        out: String,
        dims: Vec<i64>,
        value: Bits,
    },
    Dims {
        r#in: String,
    },
    Values {
        r#in: String,
    },
    Sample {
        r#in: String,
        indices: Vec<usize>,
    },
    Read {
        r#in: String,
        at: Vec<i64>,
    },
    Write {
        r#in: String,
        at: Vec<i64>,
        value: Bits,
    },
    Assign {
        r#in: String,
        from: String,
    },
    Put {
        r#in: String,
        items: Vec<PickItem>,
        from: String,
    },
    #[serde(untagged)]
    Apply {
        r#in: String,
        out: String,
        #[serde(flatten)]
        operation: AnyOperation,
    },
    #[serde(untagged)]
    ApplyInto {
        r#in: String,
        into: String,
        #[serde(flatten)]
        operation: AnyOperation,
    },
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum AnyOperation {
    Plain(Operation),
    Extension(Extension),
}

/// Makes a tensor from another. `from` and `with` name further inputs.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Operation {
    Clone,
    Pointwise,
    Reshape {
        dims: Vec<i64>,
    },
    BroadcastTo {
        dims: Vec<i64>,
    },
    Permute {
        axes: Vec<i64>,
    },
    Transpose {
        axes: [i64; 2],
    },
    Slice {
        axis: i64,
        #[serde(flatten)]
        range: Range,
    },
    Narrow {
        axis: i64,
        start: i64,
        length: i64,
    },
    Select {
        axis: i64,
        index: i64,
    },
    Squeeze {
        axis: i64,
    },
    Unsqueeze {
        axis: i64,
    },
    Flip {
        axis: i64,
    },
    IndexSelect {
        axis: i64,
        indices: Vec<i64>,
    },
    Gather {
        axis: i64,
        dims: Vec<i64>,
        indices: Vec<i64>,
    },
    Scatter {
        axis: i64,
        indices: Vec<i64>,
        from: String,
    },
    Subscript {
        items: Vec<Item>,
    },
    Replace {
        items: Vec<Item>,
        from: String,
    },
    Split {
        axis: i64,
        sizes: Vec<i64>,
        piece: usize,
    },
    Concat {
        axis: i64,
        with: Vec<String>,
    },
    Stack {
        axis: i64,
        with: Vec<String>,
    },
    Pad {
        before: Vec<i64>,
        after: Vec<i64>,
        mode: PadMode,
        value: Bits,
    },
    Tile {
        counts: Vec<i64>,
    },
    Repeat {
        axis: i64,
        counts: Vec<i64>,
    },
    Roll {
        axis: i64,
        shift: i64,
    },
    Where {
        mask: Vec<bool>,
        from: String,
    },
}

/// Python's `start:stop:step`.
#[derive(Clone, Copy, Deserialize)]
pub struct Range {
    pub start: Option<i64>,
    pub stop: Option<i64>,
    pub step: i64,
}

/// One entry of a subscript.
#[derive(Deserialize)]
pub enum Item {
    #[serde(rename = "new")]
    NewAxis,
    #[serde(rename = "...")]
    Ellipsis,
    #[serde(rename = "indices")]
    List(Vec<i64>),
    #[serde(rename = "mask")]
    Mask(Vec<bool>),
    #[serde(untagged)]
    Index(i64),
    #[serde(untagged)]
    Range(Range),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PadMode {
    Constant,
    Edge,
    Reflect,
    Wrap,
}
