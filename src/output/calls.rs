//! `--calls` and `--denials`. Scripts rely on the order: only append columns.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::value::RawValue;

use super::row::row;
use crate::report::Report;

/// The columns of `--denials`, under the names that they have in JSON.
#[derive(Serialize)]
struct DenialColumns<'a> {
    tool: &'a str,
    target: Option<&'a str>,
    reason: Option<&'a str>,
    kind: Option<&'a str>,
    session_id: Option<&'a str>,
    file: Option<&'a str>,
}

pub fn write_denials(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    for denial in each_denial(report) {
        let columns = [
            Some(denial.tool),
            denial.target,
            denial.reason,
            denial.kind,
            denial.session_id,
            denial.file,
        ];
        out.write_all(row(columns).as_bytes())?;
    }
    Ok(())
}

pub fn write_denials_as_json(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    write_json_lines(out, each_denial(report))
}

fn each_denial(report: &Report) -> impl Iterator<Item = DenialColumns<'_>> {
    report.figures.calls.iter().flat_map(|session| {
        let denied = session.calls.iter().filter(|call| call.is_denied());
        denied.map(|call| DenialColumns {
            tool: call.tool(),
            target: call.target.as_deref(),
            reason: call.denial_reason(),
            kind: call.denial_kind().name(),
            session_id: session.session_id.as_deref(),
            file: report.file.as_deref(),
        })
    })
}

/// The columns of `--calls`, under the names that they have in JSON.
#[derive(Serialize)]
struct CallColumns<'a> {
    tool: &'a str,
    target: Option<&'a str>,
    outcome: &'a str,
    agent: &'a str,
    started_at: Option<&'a str>,
    duration_ms: Option<u64>,
    session_id: Option<&'a str>,
    reason: Option<&'a str>,
    file: Option<&'a str>,
    input: Option<&'a RawValue>,
    output: Option<&'a str>,
}

pub fn write_calls(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    for call in each_call(report) {
        let duration_ms = call.duration_ms.map(|duration| duration.to_string());
        let columns = [
            Some(call.tool),
            call.target,
            Some(call.outcome),
            Some(call.agent),
            call.started_at,
            duration_ms.as_deref(),
            call.session_id,
            call.reason,
            call.file,
        ];
        out.write_all(row(columns).as_bytes())?;
    }
    Ok(())
}

pub fn write_calls_as_json(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    write_json_lines(out, each_call(report))
}

fn write_json_lines(
    out: &mut dyn Write,
    items: impl Iterator<Item = impl Serialize>,
) -> io::Result<()> {
    for item in items {
        serde_json::to_writer(&mut *out, &item)?;
        out.write_all(b"\n")?;
    }
    Ok(())
}

fn each_call(report: &Report) -> impl Iterator<Item = CallColumns<'_>> {
    let mut calls = Vec::new();
    for session in &report.figures.calls {
        let shown = session.calls.iter().filter(|call| call.row.is_some());
        calls.extend(shown.map(|call| (call, session.session_id.as_deref())));
    }
    // Sessions may be interleaved.
    calls.sort_by_key(|(call, _)| call.row);
    calls.into_iter().map(|(call, session_id)| {
        let full_text = call.full_text.as_deref();
        CallColumns {
            tool: call.tool(),
            target: call.target.as_deref().or(call.gist.as_deref()),
            outcome: call.outcome().name(),
            agent: call.agent.as_deref().unwrap_or("main"),
            started_at: call.started_at.as_deref(),
            duration_ms: call.duration_ms(),
            session_id,
            reason: call.denial_reason().or(call.failure()),
            file: report.file.as_deref(),
            input: full_text.and_then(|text| serde_json::from_str(&text.input).ok()),
            output: full_text.and_then(|text| text.output.as_deref()),
        }
    })
}
