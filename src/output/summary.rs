//! The one-line summary, in logfmt.

use crate::claude::names::UNKNOWN;
use crate::common::json;
use crate::common::tally::{Counts, NameSet, format_counts};
use crate::output::escape;
use crate::report::Report;
use crate::verdict::Verdict;

/// Formats the `--summary` line. Scripts rely on the order of its keys, so only append to them.
pub fn summary(labels: &[(&str, Option<&str>)], report: &Report, verdict: &Verdict) -> String {
    let table = |table: &Counts| {
        if table.is_empty() {
            "none".into()
        } else {
            format_counts(table)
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
    let warnings = verdict
        .warnings
        .iter()
        .filter(|warning| !warning.is_report_only || verdict.fails_on(warning.code));
    let warnings = NameSet::from_iter(warnings.map(|warning| warning.code.to_string()));
    let failed = NameSet::from_iter(verdict.failures.iter().map(|one| one.code.into()));
    for (key, codes) in [("warnings", warnings), ("failed", failed)] {
        if !codes.is_empty() {
            values.push((key, Some(Vec::from_iter(codes).join(","))));
        }
    }
    let pairs = labels
        .iter()
        .copied()
        .chain(values.iter().map(|(key, value)| (*key, value.as_deref())));
    Vec::from_iter(pairs.map(|(key, value)| pair(key, value.unwrap_or(UNKNOWN)))).join(" ")
}

fn pair(key: &str, value: &str) -> String {
    if value.contains(|c: char| c.is_whitespace() || c == '=' || c == '"')
        || escape::for_line(value) != value
    {
        format!("{key}={}", escape::for_line(&json::quote(value)))
    } else {
        format!("{key}={value}")
    }
}
