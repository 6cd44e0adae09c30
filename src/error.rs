//! What stops the filter itself. Each of these is exit status 2.

use std::{fmt, io};

use crate::stream::ReadError;

pub enum Error {
    Usage(clap::Error),
    /// The chosen output can show only one report, and `--each-session` gives several.
    OutputForSessions,
    OutputForFiles,
    /// `--ignore` and `--fail-on` both name this warning.
    IgnoredAndFailedOn(String),
    TerminalOnStdin,
    Signals(io::Error),
    Read {
        name: String,
        cause: ReadError,
    },
    Write(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Usage(error) => write!(out, "{}; see --help", on_one_line(error)),
            Self::OutputForSessions => write!(
                out,
                "with --each-session, choose --summary, --json, --get, --markdown or --quiet"
            ),
            Self::OutputForFiles => write!(
                out,
                "with several files, choose --summary, --json, --get, --markdown, --calls, --denials or --quiet"
            ),
            Self::IgnoredAndFailedOn(code) => write!(
                out,
                "--ignore and --fail-on both name {code}; drop one of them"
            ),
            Self::TerminalOnStdin => write!(
                out,
                "stdin is a terminal; name a FILE, or pipe a run in: \
                 claude -p PROMPT --output-format stream-json --verbose | cc-last-result"
            ),
            Self::Signals(cause) => write!(out, "cannot watch for signals: {cause}"),
            Self::Read { name, cause } => write!(out, "cannot read {name}: {cause}"),
            Self::Write(cause) => write!(out, "cannot write to stdout: {cause}"),
        }
    }
}

fn on_one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text
        .trim_start_matches("error: ")
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let cause: Vec<_> = lines
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"))
        .collect();
    cause.join("; ")
}

/// Why an option's value is bad usage. `clap` adds the option and the value.
#[derive(Debug)]
pub enum BadValue {
    /// The value is empty. That is most often an unset shell variable, which would make a gate
    /// pass.
    Empty,
    UnknownField {
        likely: Option<&'static str>,
        known: Vec<&'static str>,
    },
    Brackets,
    /// A rule such as `Bash(git *)` was given where only a plain tool or subagent name is allowed.
    Parentheses,
    UnmatchedParenthesis,
    /// A rule is malformed.
    Rule {
        problem: &'static str,
        likely: String,
    },
    /// A path's pattern is invalid, for the given reason.
    Glob(String),
    NoCommand,
    /// One `--require` holds several comparisons, each of which is listed.
    SeveralComparisons(Vec<String>),
    FieldOfVerdict,
    NoOperator,
    NotANumber,
    Regex,
    NotSeconds,
}

impl fmt::Display for BadValue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => write!(out, "part of it is empty"),
            Self::UnknownField {
                likely: Some(field),
                ..
            } => write!(out, "no such field (did you mean {field}?)"),
            Self::UnknownField { known, .. } => {
                write!(out, "no such field; the fields are {}", known.join(", "))
            }
            Self::Brackets => write!(
                out,
                "give a position after a dot, as in structured_output.findings.0"
            ),
            Self::Parentheses => write!(
                out,
                "a table counts by name alone, so leave out the parentheses, as in tools.Bash"
            ),
            Self::UnmatchedParenthesis => write!(out, "a parenthesis has no partner"),
            Self::Rule { problem, likely } => write!(out, "{problem} (did you mean '{likely}'?)"),
            Self::Glob(problem) => write!(out, "its path is no valid glob: {problem}"),
            Self::NoCommand => write!(
                out,
                "name a command, as in pytest, 'npm test' or 'Bash(make *)', with no leading *"
            ),
            Self::SeveralComparisons(each) => {
                write!(out, "it takes one comparison; for all to hold, repeat it:")?;
                for comparison in each {
                    write!(out, " --require '{comparison}'")?;
                }
                write!(out, " (or put quotes round a value that is meant whole)")
            }
            Self::FieldOfVerdict => write!(
                out,
                "that field depends on the gates, so no gate can test it; try status"
            ),
            Self::NoOperator => write!(
                out,
                "expected FIELD OP VALUE, where OP is one of = != < <= > >= ~ !~"
            ),
            Self::NotANumber => write!(out, "< and > compare numbers, and the value is not one"),
            Self::Regex => write!(
                out,
                "!~ looks for plain text, not a regular expression; repeat --require for each \
                 text, or put quotes round one that is meant as it is"
            ),
            Self::NotSeconds => write!(out, "expected a number of seconds above 0"),
        }
    }
}

impl std::error::Error for BadValue {}
