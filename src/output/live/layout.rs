//! How an entry of the trace looks.
//!
//! ```text
//! 0:03        >  What the model says,
//!             >  on as many lines as it takes.
//! 0:04     tool    [Explore] Bash make test
//! 0:09   FAILED    [Explore] Bash: Exit code 2
//!             |    [Explore] make: no rule for test
//! ```

use std::fmt::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};

use super::clock::minutes_and_seconds;
use crate::output::diagnostic;
use crate::output::escape::for_line;
use crate::stream::excerpt::shorten_to;
use crate::sys::terminal::capable_stderr_width;

/// Room for the time and the label together.
const MARGIN: usize = 13;
const GAP: &str = "  ";
const LONGEST_TYPE: usize = 24;

/// Narrower than this, wrapping would hide more than it shows.
const LEAST_ROOM: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Speech,
    Routine,
    Milestone,
    Notice,
    Trouble,
}

pub struct Entry<'a> {
    pub tone: Tone,
    pub label: &'static str,
    /// The type of the subagent whose entry it is.
    pub subagent: Option<&'a str>,
    /// From the stream, and not yet escaped.
    pub text: &'a str,
}

pub struct Layout {
    /// None in a log, where whole lines are easier to search.
    width: Option<usize>,
    coloured: bool,
}

impl Layout {
    pub fn for_stderr() -> Self {
        let width = capable_stderr_width();
        Self {
            width,
            coloured: width.is_some()
                && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty()),
        }
    }

    pub fn write(&self, time: Duration, entry: Entry) {
        let [dim, label_style, tag_style, text_style] = self.styles(entry.tone);
        let tag = entry.subagent.map_or(String::new(), |name| {
            for_line(&format!("  [{}] ", shorten_to(LONGEST_TYPE, name)))
        });
        let taken = MARGIN + GAP.len() + textwrap::core::display_width(&tag);
        let room = self
            .width
            .map(|width| width.saturating_sub(taken).max(LEAST_ROOM));
        let mut time = minutes_and_seconds(time);
        let mut label = entry.label;
        let mut out = String::new();
        for line in entry
            .text
            .lines()
            .map(|line| for_line(&line.replace('\t', "    ")))
        {
            for part in room.map_or_else(
                || vec![line.as_str().into()],
                |room| textwrap::wrap(&line, room),
            ) {
                let padding = " ".repeat(MARGIN.saturating_sub(time.len() + label.len()).max(1));
                let _ = write!(
                    out,
                    "{dim}{time}{dim:#}{padding}{label_style}{label}{label_style:#}{GAP}"
                );
                let _ = write!(
                    out,
                    "{tag_style}{tag}{tag_style:#}{text_style}{part}{text_style:#}"
                );
                out.truncate(out.trim_end().len());
                out.push('\n');
                // CI systems read commands after blanks, so a further line needs a visible mark.
                time.clear();
                if entry.tone != Tone::Speech {
                    label = "|";
                }
            }
        }
        diagnostic::write(&out);
    }

    /// For the time, the label, a subagent's tag and the text.
    fn styles(&self, tone: Tone) -> [Style; 4] {
        let (plain, dim) = (Style::new(), Style::new().dimmed());
        let (label, text) = match tone {
            Tone::Speech => (plain.bold(), plain),
            Tone::Routine => (dim, dim),
            Tone::Milestone => (AnsiColor::Green.on_default().bold(), plain),
            Tone::Notice => (AnsiColor::Yellow.on_default().bold(), plain),
            Tone::Trouble => (
                AnsiColor::Red.on_default().bold(),
                AnsiColor::Red.on_default(),
            ),
        };
        if self.coloured {
            [dim, label, AnsiColor::Cyan.on_default(), text]
        } else {
            [plain; 4]
        }
    }
}
