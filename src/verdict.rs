//! What the gates made of a report.

use crate::exit::Exit;
use crate::warning::{Code, Warning};

pub struct Verdict {
    pub exit: Exit,
    pub warnings: Vec<Warning>,
    pub failures: Vec<Failure>,
}

#[derive(serde::Serialize)]
pub struct Failure {
    /// The gate's flag, without its dashes.
    pub code: &'static str,
    pub message: String,
    /// The warning that this message already states.
    #[serde(skip)]
    pub states: Option<Code>,
}
