//! The part of a tensorlaws worker that is the same for every Rust library.
//!
//! Implement [`Library`], and call [`serve`] from `main`. `docs/protocol.md` has the protocol.

mod arguments;
mod cells;
mod extension;
mod library;
mod program;
mod request;
mod serve;

pub use arguments::{all_unsigned, unsigned};
pub use extension::{Extension, Layout, PickItem};
pub use library::{Library, Outcome, Rejection, Tensors, unsupported};
pub use program::{Program, program_on};
pub use request::{Item, Operation, Options, PadMode, Range};
pub use serve::{Worker, serve, serve_with_destinations};
