//! The one-line summary, in logfmt.

use crate::claude::names::UNKNOWN;
use crate::common::json;
use crate::common::tally::{Table, table_text};
use crate::output::escape;
use crate::report::Report;

/// Scripts rely on the order: only append keys.
pub fn summary(labels: &[(&str, Option<&str>)], report: &Report) -> String {
    let table = |table: &Table| {
        if table.is_empty() {
            "none".into()
        } else {
            table_text(table)
        }
    };
    let figures = &report.figures;
    let values = [
        ("mode", figures.mode().into_value()),
        ("subagents", figures.subagents_ran().value().map(table)),
        (
            "denials",
            figures
                .denial_count()
                .value()
                .map(|count| count.to_string()),
        ),
        ("results", figures.results.value().map(u64::to_string)),
        (
            "subagents_refused",
            figures.subagents_refused().value().map(table),
        ),
        ("status", Some(report.conclusion.status.name().into())),
    ];
    let pairs = labels
        .iter()
        .copied()
        .chain(values.iter().map(|(key, value)| (*key, value.as_deref())));
    Vec::from_iter(pairs.map(|(key, value)| pair(key, value.unwrap_or(UNKNOWN)))).join(" ")
}

fn pair(key: &str, value: &str) -> String {
    if value.contains([' ', '=', '"']) || escape::for_line(value) != value {
        format!("{key}={}", escape::for_line(&json::quote(value)))
    } else {
        format!("{key}={value}")
    }
}
