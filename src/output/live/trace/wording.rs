//! Cuts calls, errors and times down to what a reader needs.

use std::time::Duration;

use crate::claude::event::ToolCall;
use crate::claude::phrases;
use crate::common::excerpt::{plain_lines, shorten_to};
use crate::output::numbers::stopwatch_time;
use crate::run::Call;

const MAX_LINE_CHARS: usize = 200;
const CLOSING_LINES: usize = 3;

pub fn one_line(text: &str) -> String {
    shorten_to(MAX_LINE_CHARS, text).replace('\n', r"\n")
}

/// Describes a call as it is made. A command that does not fit in one line gets its description
/// too.
pub fn call(call: &ToolCall, folder: Option<&str>) -> String {
    let target = call.target.or(call.gist.as_deref());
    let line = call_line(call.tool, target, call.search_path, folder);
    let command = without_folder(call.target.unwrap_or_default(), folder).trim();
    match &call.description {
        Some(description) if one_line(command) != command => {
            format!("{line}\n# {}", one_line(description))
        }
        _ => line,
    }
}

/// Describes a call in one line, for a later entry that refers to it.
pub fn earlier_call(call: &Call, folder: Option<&str>) -> String {
    let target = call.target.as_deref().or(call.gist.as_deref());
    call_line(call.tool(), target, call.search_path.as_deref(), folder)
}

/// Formats a call's tool, its target, and where a search looked.
fn call_line(
    tool: &str,
    target: Option<&str>,
    search_path: Option<&str>,
    folder: Option<&str>,
) -> String {
    let line = with_target(tool, target, folder);
    match search_path {
        Some(path) => format!("{line} in {}", one_line(without_folder(path, folder))),
        None => line,
    }
}

fn with_target(tool: &str, target: Option<&str>, folder: Option<&str>) -> String {
    match target {
        Some(target) => format!(
            "{} {}",
            one_line(tool),
            one_line(without_folder(target, folder))
        ),
        None => one_line(tool),
    }
}

/// Makes `target` relative to the project root `folder`, which goes without saying.
fn without_folder<'a>(target: &'a str, folder: Option<&str>) -> &'a str {
    let shorter = folder.and_then(|folder| below(folder, target).or(after_cd(folder, target)));
    shorter.unwrap_or(target)
}

fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?.strip_prefix(['/', '\\']);
    rest.filter(|rest| !rest.is_empty())
}

fn after_cd<'a>(folder: &str, command: &'a str) -> Option<&'a str> {
    let quotes = ['"', '\''];
    let operand = command.strip_prefix("cd ")?.trim_start_matches(quotes);
    let rest = operand.strip_prefix(folder)?.trim_start_matches('/');
    let rest = rest.trim_start_matches(quotes).trim_start_matches(' ');
    rest.strip_prefix("&&")
        .or(rest.strip_prefix([';', '\n']))
        .map(str::trim_start)
}

/// Returns an error's first line and its last few, where test runners put their verdict.
pub fn error(text: &str) -> String {
    let mut lines = short_lines(phrases::bare_error(text));
    let mut shown = Vec::from_iter(lines.next());
    let mut closing = Vec::new();
    if !phrases::is_rejected_input(text) {
        closing.extend(lines.by_ref().rev().take(CLOSING_LINES));
    }
    if lines.next().is_some() {
        shown.push("...".into());
    }
    shown.extend(closing.into_iter().rev());
    shown.join("\n")
}

pub fn end_of_output(text: &str) -> String {
    let mut closing = Vec::from_iter(short_lines(text).rev().take(CLOSING_LINES));
    closing.reverse();
    closing.join("\n")
}

fn short_lines(text: &str) -> impl DoubleEndedIterator<Item = String> {
    plain_lines(text).map(|line| shorten_to(MAX_LINE_CHARS, &line).into_owned())
}

/// Formats a duration as `4.3 s`, or as `23:42` from a minute up.
pub fn duration(milliseconds: u64) -> String {
    let time = Duration::from_millis(milliseconds);
    if time < Duration::from_secs(60) {
        format!("{:.1} s", time.as_secs_f64())
    } else {
        stopwatch_time(time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_runs_own_folder_goes_without_saying() {
        let shown = |target| with_target("T", Some(target), Some("/my app"));
        for target in [
            "/my app/x",
            "cd /my app && x",
            "cd '/my app/'; x",
            "cd \"/my app\"\nx",
        ] {
            assert_eq!(shown(target), "T x");
        }
        for target in [
            "/my apple/x",
            "cd /my app/src && x",
            "cd /my apple && x",
            "cd /my app",
        ] {
            assert_eq!(shown(target), format!("T {target}"));
        }
    }

    #[test]
    fn an_error_keeps_its_first_line_and_its_last_three() {
        assert_eq!(error("1\n\n2\n3\n4\n"), "1\n2\n3\n4");
        assert_eq!(error("1\n2\n3\n4\n5"), "1\n...\n3\n4\n5");
        assert_eq!(error(""), "");
    }

    #[test]
    fn a_duration_is_in_minutes_from_one_minute_up() {
        let shown = [59_900, 60_000, 1_422_000].map(duration);
        assert_eq!(shown, ["59.9 s", "1:00", "23:42"]);
    }
}
