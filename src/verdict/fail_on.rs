//! The argument of `--fail-on`.

use std::ffi::OsStr;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::warning::{Code, Warning};

#[derive(Clone)]
pub enum FailOn {
    /// Every warning that goes to stderr, now and in later releases.
    Any,
    Code(Code),
}

impl FailOn {
    pub fn covers(&self, warning: &Warning) -> bool {
        match self {
            Self::Any => !warning.is_report_only,
            Self::Code(code) => *code == warning.code,
        }
    }
}

/// The parser of `--fail-on`. It allows spaces round a code in a list, and still offers the codes
/// to completions.
#[derive(Clone)]
pub struct FailOnParser;

fn choices() -> impl Iterator<Item = PossibleValue> {
    let codes = Code::value_variants()
        .iter()
        .filter_map(Code::to_possible_value);
    [PossibleValue::new("any")].into_iter().chain(codes)
}

impl TypedValueParser for FailOnParser {
    type Value = FailOn;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        text: &OsStr,
    ) -> Result<FailOn, clap::Error> {
        let text = text.to_string_lossy().trim().to_lowercase();
        let choice = PossibleValuesParser::new(choices()).parse_ref(command, arg, text.as_ref())?;
        Ok(Code::from_str(&choice, false).map_or(FailOn::Any, FailOn::Code))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(choices()))
    }
}
