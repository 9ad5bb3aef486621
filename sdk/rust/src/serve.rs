//! The loop: a line in, a line out.

use std::any::Any;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};

use serde_json::{Value, json};

use crate::request::Request;
use crate::{Options, Outcome, Program, Rejection};

const PROTOCOL: u32 = 1;

pub struct Worker {
    /// The protocol's names for what the library has, between spaces.
    pub operations: &'static str,
    pub profile: Value,
    /// Starts a program, for one of the profile's element types.
    pub begin: fn(dtype: &str, options: &Options) -> Box<dyn Program>,
}

/// Answers requests until standard input ends.
pub fn serve(worker: &Worker) -> io::Result<()> {
    serve_with_destinations(worker, "")
}

/// `destinations` names the operations that can write to a given tensor, between spaces.
pub fn serve_with_destinations(worker: &Worker, destinations: &str) -> io::Result<()> {
    let mut program = None;
    let mut output = io::stdout().lock();
    for line in io::stdin().lines() {
        let answer = match serde_json::from_str(&line?)? {
            Request::Hello => hello(worker, destinations),
            Request::Begin { dtype, options } => {
                program = Some((worker.begin)(&dtype, &options));
                json!({})
            }
            Request::Step(step) => {
                let program = program.as_mut().expect("begin comes before any step");
                refusing_on_panic(|| program.run(step)).unwrap_or_else(|no| json!(no))
            }
        };
        // The first newline ends any line that the library left open.
        output.write_all(format!("\n{answer}\n").as_bytes())?;
        output.flush()?;
    }
    Ok(())
}

fn hello(worker: &Worker, destinations: &str) -> Value {
    let operations = worker.operations.split_whitespace().chain(["from_cycle", "sample"]);
    let mut answer = json!({
        "protocol": PROTOCOL,
        "operations": Vec::from_iter(operations),
        "profile": worker.profile,
    });
    if !destinations.is_empty() {
        answer["destinations"] = destinations.split_whitespace().collect();
    }
    answer
}

/// A panic is how many Rust libraries refuse. Its message goes in the answer, and is not printed.
fn refusing_on_panic(step: impl FnOnce() -> Outcome<Value>) -> Outcome<Value> {
    let printing_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(step));
    panic::set_hook(printing_hook);
    outcome
        .unwrap_or_else(|payload| Err(Rejection::Refused(format!("panic: {}", message(&*payload)))))
}

fn message(payload: &dyn Any) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
