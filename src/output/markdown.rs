//! `--markdown`: one table of all the reports, with their findings below it.
//!
//! File names and text from the stream are code spans, in which Markdown gives nothing a meaning.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::time::Duration;

use textwrap::core::display_width;

use super::escape;
use super::numbers::{abbreviate, dollars, stopwatch_time};
use crate::common::excerpt::shorten_to;
use crate::common::tally::{Counts, Merge, add_to, format_counts, summable};
use crate::report::{Figure, Report, Status};
use crate::verdict::{Exit, Verdict};

/// Each column's title, and whether it holds figures, which are aligned to the right.
const COLUMNS: [(&str, bool); 8] = [
    ("Run", false),
    ("Status", false),
    ("Cost", true),
    ("Time", true),
    ("Turns", true),
    ("Tokens", true),
    ("Denials", true),
    ("Subagents", false),
];

const SESSION_ID_CHARS: usize = 8;
/// The room for subagent types in a cell, since one long cell pads every row.
const MAX_SUBAGENTS_CHARS: usize = 52;

type Cells = [String; COLUMNS.len()];

#[derive(Default)]
pub struct Markdown {
    rows: Vec<Cells>,
    total: Option<Amounts>,
    failed: usize,
    /// The lines of the list below the table.
    findings: String,
}

summable! {
    pub struct Amounts {
        pub cost_usd: Figure<f64>,
        pub duration_ms: Figure<u64>,
        pub turns: Figure<u64>,
        pub tokens: Figure<u64>,
        pub denials: Figure<u64>,
        pub subagents: Figure<Counts>,
    }
}

impl Markdown {
    pub fn add_report<'a>(
        &mut self,
        report: &Report,
        verdict: &Verdict,
        names_session: bool,
        findings: impl Iterator<Item = &'a str>,
    ) {
        let status = match report.conclusion.status {
            Status::Ok if verdict.exit != Exit::Ok => "gate failed",
            other => other.name(),
        };
        let figures = &report.figures;
        let amounts = Amounts {
            cost_usd: figures.total_cost_usd(),
            duration_ms: figures.duration_ms,
            turns: figures.rounds,
            tokens: figures.total_tokens,
            denials: figures.denial_count(),
            subagents: figures.subagents_ran(),
        };
        self.add(
            &name_of_run(report, names_session),
            status,
            amounts,
            findings,
        );
    }

    pub fn add_unreadable(&mut self, file: &str, message: &str) {
        let amounts = Amounts {
            cost_usd: Figure::stated(None),
            duration_ms: Figure::stated(None),
            turns: Figure::stated(None),
            tokens: Figure::stated(None),
            denials: Figure::stated(None),
            subagents: Figure::stated(None),
        };
        self.add(file, "unreadable", amounts, [message].into_iter());
    }

    fn add<'a>(
        &mut self,
        name: &str,
        status: &str,
        amounts: Amounts,
        findings: impl Iterator<Item = &'a str>,
    ) {
        for finding in findings {
            self.findings += &format!("- {}: {}\n", code_span(name), code_span(finding));
        }
        self.failed += usize::from(status != Status::Ok.name());
        self.rows
            .push(amounts.cells(code_span_in_table(name), status.into()));
        self.total.merge(Some(amounts));
    }

    pub fn write(mut self, out: &mut dyn Write) -> io::Result<()> {
        if let (Some(total), count @ 2..) = (&self.total, self.rows.len()) {
            let status = format!("{} of {count} failed", self.failed);
            self.rows.push(total.cells("Total".into(), status));
        }
        let titles = COLUMNS.map(|(title, _)| String::from(title));
        let widths = std::array::from_fn(|column| {
            let rows = self.rows.iter().chain([&titles]);
            rows.map(|cells| display_width(&cells[column]))
                .max()
                .unwrap_or_default()
        });
        let rules = std::array::from_fn(|column| {
            let (_, is_figure) = COLUMNS[column];
            "-".repeat(widths[column] - 1) + if is_figure { ":" } else { "-" }
        });
        for cells in [&titles, &rules].into_iter().chain(&self.rows) {
            out.write_all(aligned(cells, &widths).as_bytes())?;
        }
        if !self.findings.is_empty() {
            out.write_all(b"\n")?;
        }
        out.write_all(self.findings.as_bytes())
    }
}

impl Amounts {
    fn cells(&self, name: String, status: String) -> Cells {
        let subagents = self
            .subagents
            .map(|ran| ran)
            .unknown_if_at_least(|ran| ran.is_empty());
        [
            name,
            status,
            cell(self.cost_usd, dollars),
            cell(self.duration_ms, |time| {
                stopwatch_time(Duration::from_millis(time))
            }),
            cell(self.turns, |turns| turns.to_string()),
            cell(self.tokens, abbreviate),
            cell(
                self.denials.unknown_if_at_least(|count| *count == 0),
                |count| count.to_string(),
            ),
            cell(subagents, commonest_types),
        ]
    }
}

/// Names the commonest subagent types that fit in a cell, and counts the other subagents.
fn commonest_types(ran: &Counts) -> String {
    let mut types = Vec::from_iter(ran);
    types.sort_by_key(|(_, count)| Reverse(**count));
    let mut shown = Counts::new();
    let mut others = 0;
    for (name, count) in types {
        let mut longer = shown.clone();
        add_to(&mut longer, &shorten_to(MAX_SUBAGENTS_CHARS, name), *count);
        if shown.is_empty()
            || (others == 0 && display_width(&format_counts(&longer)) <= MAX_SUBAGENTS_CHARS)
        {
            shown = longer;
        } else {
            others.merge(*count);
        }
    }
    let names = code_span_in_table(&format_counts(&shown));
    match others {
        0 => names,
        _ => format!("{names} and {others} more"),
    }
}

fn cell<T>(figure: Figure<T>, show: impl Fn(T) -> String) -> String {
    match figure {
        Figure::Exact(value) => show(value),
        Figure::AtLeast(value, _) => show(value) + "+",
        Figure::Unknown(_) => "?".into(),
    }
}

fn name_of_run(report: &Report, names_session: bool) -> String {
    let file = report.file.as_deref().filter(|file| *file != "-");
    let id = report.session_id.as_ref();
    let id = id.map(|id| String::from_iter(id.chars().take(SESSION_ID_CHARS)));
    match (file, id) {
        (Some(file), Some(id)) if names_session => format!("{file} {id}"),
        (Some(file), _) => file.into(),
        (None, Some(id)) => id,
        (None, None) => "stdin".into(),
    }
}

fn aligned(cells: &Cells, widths: &[usize; COLUMNS.len()]) -> String {
    let mut line = String::from("|");
    for ((cell, width), (_, is_figure)) in cells.iter().zip(widths).zip(COLUMNS) {
        let padding = " ".repeat(width - display_width(cell));
        if is_figure {
            line += &format!(" {padding}{cell} |");
        } else {
            line += &format!(" {cell}{padding} |");
        }
    }
    line + "\n"
}

/// Fences `text` with more backticks than it has in a row. An empty text needs no span.
fn code_span(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let text = escape::for_line(text);
    let longest_run = text.split(|c| c != '`').map(str::len).max();
    let fence = "`".repeat(longest_run.unwrap_or_default() + 1);
    // Markdown takes one space off each end.
    let needs_room = text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']);
    let room = if needs_room { " " } else { "" };
    format!("{fence}{room}{text}{room}{fence}")
}

/// Fences `text` for a table's cell. A `|` ends a cell even within a code span, and parsers differ
/// on a backslash before an escaped one.
fn code_span_in_table(text: &str) -> String {
    code_span(&text.replace(r"\|", r"\u005c|").replace('|', r"\|"))
}
