//! The report's public fields, which `--json` prints, and `--get` and `--require` pick from.

mod path;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::figures::Costs;
use super::{Figure, Report};
use crate::common::json;
use crate::common::tally::Counts;
pub use path::{FieldPath, field_of};

/// A field's value with its certainty. The value is JSON text, which keeps a structured output's
/// order and digits.
pub type FieldValue = Figure<Box<RawValue>>;

pub struct Field {
    pub name: &'static str,
    key_matching: KeyMatching,
    pub source: Source,
}

/// How a path goes deeper into a field.
#[derive(Clone, Copy, PartialEq)]
enum KeyMatching {
    /// The path gives exact keys and positions.
    Exact,
    /// The field has counts by name, and a missing name counts 0.
    Names,
    /// The field has counts by tool, and a missing tool counts 0.
    Tools,
    /// The field has a value for each server or model, whose name may hold dots. A missing one is
    /// null.
    Dotted,
}

impl KeyMatching {
    fn has_counts(self) -> bool {
        match self {
            Self::Names | Self::Tools => true,
            Self::Exact | Self::Dotted => false,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Source {
    Report(fn(&Report) -> FieldValue),
    // These depend on the options or on what shell lines did, so the verdict supplies them.
    FilesChanged,
    ExitStatus,
    Warnings,
    Failures,
}

/// The report's fields, in the order printed. Scripts rely on these names, so only add to them.
pub const FIELDS: &[Field] = &[
    field("file", |r| stated(&r.file)),
    field("status", |r| stated(r.conclusion.status.name())),
    of_verdict("exit_status", Source::ExitStatus),
    field("reason", |r| stated(&r.conclusion.reason)),
    field("answer", |r| stated(r.conclusion.answer())),
    field("structured_output", |r| {
        verbatim(Figure::stated(r.conclusion.structured_output.as_deref()))
    }),
    field("last_message", |r| {
        stated(r.conclusion.last_message.as_deref())
    }),
    field("mode", |r| counted(r.figures.mode())),
    table("subagents", KeyMatching::Names, |r| {
        counted(r.figures.subagents_ran())
    }),
    field("denials", |r| counted(r.figures.denial_count())),
    field("results", |r| counted(r.figures.results)),
    table("subagents_refused", KeyMatching::Names, |r| {
        counted(r.figures.subagents_refused())
    }),
    table(DENIED_TOOLS, KeyMatching::Tools, |r| {
        counted(r.figures.denied_tools())
    }),
    field("session_id", |r| stated(&r.session_id)),
    field("version", |r| stated(&r.identity.version)),
    field("model", |r| stated(&r.identity.model)),
    field("analytics_disabled", |r| {
        stated(r.identity.analytics_disabled)
    }),
    field("cost_usd", |r| verbatim(r.conclusion.cost_usd)),
    field("turns", |r| counted(r.figures.rounds)),
    field("tokens", |r| stated(r.conclusion.tokens)),
    field("subagent_tokens", |r| counted(r.figures.subagent_tokens())),
    field("api_error_status", |r| {
        stated(r.conclusion.api_error_status)
    }),
    field("resets_at", |r| stated(r.conclusion.resets_at)),
    of_verdict("warnings", Source::Warnings),
    of_verdict("failures", Source::Failures),
    field("cause", |r| stated(&r.conclusion.cause)),
    field("sessions", |r| counted(r.figures.sessions)),
    field("total_cost_usd", |r| verbatim(r.figures.total_cost_usd())),
    field("duration_ms", |r| counted(r.figures.duration_ms)),
    field(STARTED_AT, |r| stated(&r.started_at)),
    field("api_key_source", |r| stated(&r.identity.api_key_source)),
    table("tools", KeyMatching::Tools, |r| {
        counted(r.figures.tools.map(Counts::clone))
    }),
    table("skills", KeyMatching::Names, |r| {
        counted(r.figures.work.map(|work| &work.skills))
    }),
    field("tool_errors", |r| {
        counted(r.figures.work.map(|work| work.tool_errors))
    }),
    field("compactions", |r| {
        counted(r.figures.work.map(|work| work.compactions))
    }),
    field("models", |r| {
        counted(r.figures.work.map(|work| Vec::from_iter(&work.models)))
    }),
    field("main_usage", |r| counted(r.figures.main_usage())),
    field("subagent_usage", |r| counted(r.figures.subagent_usage())),
    field("displaced_answer", |r| {
        stated(r.conclusion.displaced_answer())
    }),
    field("limit_used", |r| {
        verbatim(Figure::stated(r.conclusion.limit_used))
    }),
    table("mcp_servers", KeyMatching::Dotted, |r| {
        stated(&r.mcp_servers)
    }),
    table("cost_by_model", KeyMatching::Dotted, |r| {
        counted(r.figures.cost_by_model().map(verbatim_each))
    }),
];

// Each of these takes extra work, which is done only if it is asked for.
pub const STARTED_AT: &str = "started_at";
pub const DENIED_TOOLS: &str = "denied_tools";
pub const FILES_CHANGED: &str = "files_changed";
pub const INIT: &str = "init";
pub const EVENT: &str = "event";

/// The fields that only `--get` and `--require` reach, and that are kept only when one of those
/// names them.
const ON_REQUEST: &[Field] = &[
    field(INIT, |r| original(&r.originals.init)),
    LAST_RESULT,
    of_verdict(FILES_CHANGED, Source::FilesChanged),
];

const LAST_RESULT: Field = field(EVENT, |r| original(&r.originals.result));

fn all_fields() -> impl Iterator<Item = &'static Field> {
    FIELDS.iter().chain(ON_REQUEST)
}

const fn field(name: &'static str, read: fn(&Report) -> FieldValue) -> Field {
    table(name, KeyMatching::Exact, read)
}

const fn table(
    name: &'static str,
    key_matching: KeyMatching,
    read: fn(&Report) -> FieldValue,
) -> Field {
    Field {
        name,
        key_matching,
        source: Source::Report(read),
    }
}

const fn of_verdict(name: &'static str, source: Source) -> Field {
    Field {
        name,
        key_matching: KeyMatching::Exact,
        source,
    }
}

pub fn stated(value: impl Serialize) -> FieldValue {
    counted(Figure::stated(Some(value)))
}

pub fn counted(figure: Figure<impl Serialize>) -> FieldValue {
    figure.and_then(|value| to_raw_value(value).ok())
}

/// Makes a field from a value that already displays as JSON. Costs go this way, since `serde_json`
/// would write 0 as `0.0` and small ones as `1e-6`.
fn verbatim(figure: Figure<impl ToString>) -> FieldValue {
    figure.and_then(|json| RawValue::from_string(json.to_string()).ok())
}

fn verbatim_each(costs: &Costs) -> BTreeMap<String, Option<Box<RawValue>>> {
    let entry =
        |(name, cost): (&String, &f64)| (name.clone(), verbatim(Figure::Exact(cost)).into_value());
    costs.iter().map(entry).collect()
}

fn original(event: &Option<String>) -> FieldValue {
    verbatim(Figure::stated(event.as_deref().map(json::compact)))
}
