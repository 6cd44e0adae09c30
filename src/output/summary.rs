//! The one-line summary, in logfmt.

use crate::claude::names::UNKNOWN;
use crate::common::json;
use crate::common::tally::{Distinct, Table, table_text};
use crate::output::escape;
use crate::report::Report;
use crate::verdict::Verdict;

/// Scripts rely on the order: only append keys.
pub fn summary(labels: &[(&str, Option<&str>)], report: &Report, verdict: &Verdict) -> String {
    let table = |table: &Table| {
        if table.is_empty() {
            "none".into()
        } else {
            table_text(table)
        }
    };
    let figures = &report.figures;
    let mut values = vec![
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
    let failed = Distinct::from_iter(verdict.failures.iter().map(|one| one.code.into()));
    if !failed.is_empty() {
        values.push(("failed", Some(Vec::from_iter(failed).join(","))));
    }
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
