//! How an entry of the trace looks.
//!
//! ```text
//! 0:03        >  What the model says,
//!             >  on as many lines as it takes.
//! 0:04     tool    [Explore] Bash make test
//! 0:09   FAILED    [Explore] Bash make test
//!             |    Exit code 2
//!             |    make: no rule for test
//! ```

use std::borrow::Cow;
use std::fmt::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};

use crate::output::diagnostic;
use crate::output::escape::for_line;
use crate::output::numbers::stopwatch_time;
use crate::sys::terminal::capable_stderr_width;

/// The width of the time and the label together.
const MARGIN: usize = 13;
const GAP: &str = "  ";

/// The indentation that sets a subagent's entries off from the main thread's.
const INDENT: &str = "  ";

/// Text gets at least this width, since wrapping it narrower would hide more than it shows.
const MIN_TEXT_WIDTH: usize = 20;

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
    /// The name of the subagent that the entry is about.
    pub subagent: Option<&'a str>,
    /// The entry's text, not yet escaped.
    pub text: &'a str,
}

#[derive(Default)]
struct Styles {
    time: Style,
    label: Style,
    subagent: Style,
    text: Style,
}

pub struct Layout {
    is_terminal: bool,
    is_coloured: bool,
}

impl Layout {
    pub fn for_stderr() -> Self {
        let is_terminal = capable_stderr_width().is_some();
        let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
        Self {
            is_terminal,
            is_coloured: is_terminal && wants_colour,
        }
    }

    /// Returns the width left for text, anew for each entry, since a window can be resized. A log
    /// has no width, since whole lines are easier to search.
    fn room(&self) -> Option<usize> {
        if !self.is_terminal {
            return None;
        }
        let room = capable_stderr_width()?.saturating_sub(MARGIN + GAP.len());
        Some(room.max(MIN_TEXT_WIDTH))
    }

    pub fn write(&self, time: Duration, entry: Entry) {
        let styles = self.styles(entry.tone);
        let mut time = stopwatch_time(time);
        let mut label = entry.label;
        let (mut lead, indent) = match entry.subagent {
            Some(name) => (for_line(&format!("{INDENT}[{name}] ")), INDENT),
            None => (String::new(), ""),
        };
        let room = self.room();
        let mut out = String::new();
        for line in entry.text.lines() {
            let line = for_line(&line.replace('\t', "    "));
            for part in wrap(&line, room, &lead, indent, entry.tone) {
                styles.write_line(&mut out, &time, label, &lead, &part);
                time.clear();
                indent.clone_into(&mut lead);
                // CI systems read commands after blanks, so a further line needs a visible mark.
                if entry.tone != Tone::Speech {
                    label = "|";
                }
            }
        }
        diagnostic::write(&out);
    }

    fn styles(&self, tone: Tone) -> Styles {
        if !self.is_coloured {
            return Styles::default();
        }
        let plain = Style::new();
        let (label, text) = match tone {
            Tone::Speech => (plain.bold(), plain),
            Tone::Routine => (plain.dimmed(), plain.dimmed()),
            Tone::Milestone => (AnsiColor::Green.on_default().bold(), plain),
            Tone::Notice => (AnsiColor::Yellow.on_default().bold(), plain),
            Tone::Trouble => (
                AnsiColor::Red.on_default().bold(),
                AnsiColor::Red.on_default(),
            ),
        };
        Styles {
            time: plain.dimmed(),
            label,
            subagent: AnsiColor::Cyan.on_default(),
            text,
        }
    }
}

/// Splits `line` into parts that fit, the first after `lead` and the others after `indent`.
fn wrap<'a>(
    line: &'a str,
    room: Option<usize>,
    lead: &str,
    indent: &str,
    tone: Tone,
) -> Vec<Cow<'a, str>> {
    let Some(room) = room else {
        return vec![line.into()];
    };
    // In an error or a command, the rest of a line must not pass for the next one.
    let overhang = if tone == Tone::Speech { "" } else { INDENT };
    let further_indent = format!("{indent}{overhang}");
    let options = textwrap::Options::new(room)
        .initial_indent(lead)
        .subsequent_indent(&further_indent)
        // A path, a flag or an id is easier to read and copy whole.
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let mut parts = Vec::new();
    for (index, part) in textwrap::wrap(line, options).iter().enumerate() {
        let before = if index == 0 { lead } else { indent };
        parts.push(
            part.strip_prefix(before)
                .unwrap_or_default()
                .to_string()
                .into(),
        );
    }
    parts
}

impl Styles {
    fn write_line(&self, out: &mut String, time: &str, label: &str, lead: &str, text: &str) {
        let padding = MARGIN.saturating_sub(time.len() + label.len()).max(1);
        paint(out, self.time, time);
        out.extend(std::iter::repeat_n(' ', padding));
        paint(out, self.label, label);
        out.push_str(GAP);
        paint(out, self.subagent, lead);
        paint(out, self.text, text);
        out.truncate(out.trim_end().len());
        out.push('\n');
    }
}

fn paint(out: &mut String, style: Style, text: &str) {
    if style.is_plain() || text.trim().is_empty() {
        out.push_str(text);
    } else {
        // Writing to a string cannot fail.
        let _ = write!(out, "{style}{text}{style:#}");
    }
}
