//! The report's public fields, which `--json` prints, and `--get` and `--require` pick from.

mod path;

use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use crate::report::{Count, Report};
use crate::verdict::Verdict;
pub use path::Path;

/// JSON text, which keeps a structured output's order and digits, and how far it can be trusted.
type Value = Count<Box<RawValue>>;

type Reader = fn(&Report, &Verdict) -> Value;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    /// Counts by name, in which a missing name is 0.
    Names,
    /// The same, by tool.
    Tools,
    /// It depends on the gates.
    Judged,
}
use Kind::*;

/// In the order printed. Scripts rely on these names: only add to them.
const FIELDS: &[(&str, Kind, Reader)] = &[
    ("file", Plain, |r, _| exact(&r.file)),
    ("status", Plain, |r, _| exact(r.outcome.status.name())),
    ("exit_status", Judged, |_, verdict| {
        exact(verdict.exit.code())
    }),
    ("reason", Plain, |r, _| exact(&r.outcome.reason)),
    ("answer", Plain, |r, _| exact(r.outcome.answer.as_deref())),
    ("structured_output", Plain, |r, _| {
        verbatim(r.outcome.structured_output.as_deref())
    }),
    ("last_message", Plain, |r, _| {
        exact(r.outcome.last_message.as_deref())
    }),
    ("mode", Plain, |r, _| count(r.figures.mode())),
    ("subagents", Names, |r, _| count(r.figures.subagents_ran())),
    ("denials", Plain, |r, _| count(r.figures.denial_count())),
    ("results", Plain, |r, _| {
        count(r.figures.count(Some(r.figures.results)))
    }),
    ("subagents_refused", Names, |r, _| {
        count(r.figures.subagents_refused())
    }),
    ("denied_tools", Tools, |r, _| {
        count(r.figures.denied_tools())
    }),
    ("session_id", Plain, |r, _| exact(&r.session_id)),
    ("version", Plain, |r, _| exact(&r.identity.version)),
    ("model", Plain, |r, _| exact(&r.identity.model)),
    ("analytics_disabled", Plain, |r, _| {
        exact(r.identity.analytics_disabled)
    }),
    ("cost_usd", Plain, |r, _| verbatim(r.outcome.cost_usd)),
    ("turns", Plain, |r, _| {
        count(r.figures.count(r.figures.turns))
    }),
    ("tokens", Plain, |r, _| exact(r.outcome.tokens)),
    ("subagent_tokens", Plain, |r, _| {
        count(r.figures.subagent_tokens())
    }),
    ("api_error_status", Plain, |r, _| {
        exact(r.outcome.api_error_status)
    }),
    ("resets_at", Plain, |r, _| exact(r.outcome.resets_at)),
    ("warnings", Plain, |_, verdict| exact(&verdict.warnings)),
    ("failures", Judged, |_, verdict| exact(&verdict.failures)),
    ("cause", Plain, |r, _| exact(&r.outcome.cause)),
    ("sessions", Plain, |r, _| {
        count(r.figures.count(Some(r.figures.sessions)))
    }),
    ("total_cost_usd", Plain, |r, _| {
        verbatim(r.figures.total_cost_usd())
    }),
    ("duration_ms", Plain, |r, _| {
        count(r.figures.count(r.figures.duration_ms))
    }),
    ("started_at", Plain, |r, _| exact(&r.started_at)),
    ("api_key_source", Plain, |r, _| {
        exact(&r.identity.api_key_source)
    }),
    ("tools", Tools, |r, _| {
        count(r.figures.work.map(|work| &work.tools))
    }),
    ("skills", Names, |r, _| {
        count(r.figures.work.map(|work| &work.skills))
    }),
    ("tool_errors", Plain, |r, _| {
        count(r.figures.work.map(|work| work.tool_errors))
    }),
    ("compactions", Plain, |r, _| {
        count(r.figures.work.map(|work| work.compactions))
    }),
    ("models", Plain, |r, _| {
        count(r.figures.work.map(|work| work.models.in_order()))
    }),
    ("main_usage", Plain, |r, _| {
        count(r.figures.work.map(|work| &work.main_usage))
    }),
    ("subagent_usage", Plain, |r, _| {
        count(r.figures.work.map(|work| &work.subagent_usage))
    }),
];

fn exact(value: impl Serialize) -> Value {
    count(Count::Exact(value))
}

fn count(value: Count<impl Serialize>) -> Value {
    value.and_then(|value| to_raw_value(&value).ok())
}

/// For what displays as JSON. Costs go this way since `serde_json` would write 0 as `0.0`, and small ones as `1e-6`.
fn verbatim(json: Option<impl ToString>) -> Value {
    Count::new(
        json.and_then(|json| RawValue::from_string(json.to_string()).ok()),
        false,
    )
}

/// Serialises as an object of every field.
pub struct AllFields<'a>(pub &'a Report, pub &'a Verdict);

impl Serialize for AllFields<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(
            FIELDS
                .iter()
                .map(|(name, _, read)| (name, read(self.0, self.1).known())),
        )
    }
}
