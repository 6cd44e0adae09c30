//! The one-line summary, in logfmt.

use crate::escape;
use crate::json;
use crate::report::{Report, Table, table_text};

/// `file` is given where several are being judged. Scripts rely on the order: only append keys.
pub fn summary(file: Option<&str>, report: &Report) -> String {
    let table = |table: &Table| if table.is_empty() { "none".into() } else { table_text(table) };
    let figures = [
        ("mode", report.mode()),
        ("subagents", report.subagents.as_ref().map(table)),
        ("denials", report.denials.count().map(|count| count.to_string())),
        ("results", Some(report.results.to_string())),
        ("subagents_refused", report.subagents_refused().as_ref().map(table)),
        ("status", Some(report.outcome.status.name().into())),
    ];
    let mut pairs = Vec::from_iter(file.map(|name| pair("file", name)));
    pairs.extend(figures.iter().map(|(key, value)| pair(key, value.as_deref().unwrap_or("unknown"))));
    pairs.join(" ")
}

fn pair(key: &str, value: &str) -> String {
    if value.contains([' ', '=', '"']) || escape::for_line(value) != value {
        format!("{key}={}", escape::for_line(&json::quote(value)))
    } else {
        format!("{key}={value}")
    }
}
