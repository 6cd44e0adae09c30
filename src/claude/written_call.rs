//! The ways in which a model spells out a tool call as the end of its reply, where it should have
//! made one. Other models behind a gateway have notations of their own.

use crate::common::json::first_value;

const OPENINGS: [&str; 3] = ["invoke name=", "tool_call>", "function="];
const CLOSED_TAGS: [&str; 5] = [
    "invoke",
    "function_calls",
    "tool_call",
    "tool_calls",
    "function",
];
const RESULT_OPENINGS: [&str; 3] = ["function_results>", "tool_response>", "tool_result>"];

/// Whether `text` ends in a tool call that is written as tags, or holds one and makes up its
/// result.
pub fn is_in_tags(text: &str) -> bool {
    let mut has_opened = false;
    let mut has_just_closed = false;
    for line in text.trim().lines().filter(|line| !line.trim().is_empty()) {
        if has_just_closed && opens(line, &RESULT_OPENINGS) {
            return true;
        }
        has_opened |= opens(line, &OPENINGS);
        has_just_closed = has_opened && closes_call(line);
    }
    has_just_closed
}

fn opens(line: &str, openings: &[&str]) -> bool {
    let tag = line.strip_prefix('<').map(without_mark);
    tag.is_some_and(|tag| openings.iter().any(|opening| tag.starts_with(opening)))
}

fn closes_call(line: &str) -> bool {
    let unclosed = line.trim_end().strip_suffix('>');
    let last_tag = unclosed.and_then(|line| line.rsplit_once("</"));
    last_tag.is_some_and(|(_, name)| CLOSED_TAGS.contains(&without_mark(name)))
}

/// Drops the mark that DeepSeek's models put before a tag's name.
fn without_mark(tag: &str) -> &str {
    tag.strip_prefix("｜DSML｜").unwrap_or(tag)
}

/// Returns the tool's name if `text` is `{"name": …, "arguments": {…}}`, or ends in that on lines
/// of its own.
pub fn closing_json_call(text: &str) -> Option<String> {
    let text = text.trim();
    if !text.ends_with('}') {
        return None;
    }
    let last_lines = text.rfind("\n{").map(|newline| &text[newline + 1..]);
    json_call(text).or_else(|| json_call(last_lines?))
}

fn json_call(text: &str) -> Option<String> {
    let object = first_value(text).filter(|value| value.as_str() == text)?;
    let mut members = 0;
    object.each_member(|_, _| members += 1);
    let [name, arguments, parameters] = object.fields(["name", "arguments", "parameters"]);
    if members == 2 && (arguments.is_object() || parameters.is_object()) {
        name.owned_text()
    } else {
        None
    }
}
