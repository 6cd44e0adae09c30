//! The values of `--fail-on` and `--ignore`.

use std::ffi::OsStr;

use clap::ValueEnum;
use clap::builder::{EnumValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};

use super::warning::{Code, Warning};

#[derive(Clone, PartialEq)]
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

pub fn fail_on_parser() -> impl TypedValueParser<Value = FailOn> {
    let choices = [PossibleValue::new("any")].into_iter().chain(codes());
    let parser = Forgiving(PossibleValuesParser::new(choices));
    parser.map(|choice| Code::from_str(&choice, false).map_or(FailOn::Any, FailOn::Code))
}

pub fn ignore_parser() -> impl TypedValueParser<Value = Code> {
    Forgiving(EnumValueParser::<Code>::new())
}

fn codes() -> impl Iterator<Item = PossibleValue> {
    Code::value_variants()
        .iter()
        .filter_map(Code::to_possible_value)
}

/// A parser that allows spaces round a code and any letter case, and still offers the codes to
/// completions.
#[derive(Clone)]
struct Forgiving<Parser>(Parser);

impl<Parser: TypedValueParser> TypedValueParser for Forgiving<Parser> {
    type Value = Parser::Value;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        text: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        let text = text.to_string_lossy().trim().to_lowercase();
        self.0.parse_ref(command, arg, text.as_ref())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.0.possible_values()
    }
}
