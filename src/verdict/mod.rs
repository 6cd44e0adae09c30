//! What the gates made of a report.

pub mod exit;
pub mod gate;
pub mod warning;

use crate::verdict::exit::Exit;
use crate::verdict::warning::{Code, Warning};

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
