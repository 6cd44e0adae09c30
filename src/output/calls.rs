//! `--calls` and `--denials`. Scripts rely on the order: only append columns.

use std::io::{self, Write};

use super::row::row;
use crate::report::Report;

pub fn write_denials(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    for call in report.figures.denied_calls() {
        let columns = [
            Some(call.tool()),
            call.target.as_deref(),
            call.denial_reason(),
        ];
        out.write_all(row(columns).as_bytes())?;
    }
    Ok(())
}

pub fn write_calls(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let mut rows = Vec::new();
    for session in &report.figures.calls {
        let shown = session.calls.iter().filter(|call| call.row.is_some());
        rows.extend(shown.map(|call| (call, session.session_id.as_deref())));
    }
    // Sessions may be interleaved.
    rows.sort_by_key(|(call, _)| call.row);
    for (call, session_id) in rows {
        let duration_ms = call.duration_ms().map(|duration| duration.to_string());
        let columns = [
            Some(call.tool()),
            call.target.as_deref().or(call.gist.as_deref()),
            Some(call.outcome().name()),
            Some(call.agent.as_deref().unwrap_or("main")),
            call.started_at.as_deref(),
            duration_ms.as_deref(),
            session_id,
            call.denial_reason().or(call.failure()),
            report.file.as_deref(),
        ];
        out.write_all(row(columns).as_bytes())?;
    }
    Ok(())
}
