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

pub fn ends_in_tags(text: &str) -> bool {
    let last_tag = text
        .trim_end()
        .strip_suffix('>')
        .and_then(|open| open.rsplit_once("</"));
    let opens_call = |line: &str| {
        let tag = line.strip_prefix('<').map(without_mark);
        tag.is_some_and(|tag| OPENINGS.iter().any(|opening| tag.starts_with(opening)))
    };
    last_tag.is_some_and(|(_, name)| CLOSED_TAGS.contains(&without_mark(name)))
        && text.trim_start().lines().any(opens_call)
}

/// DeepSeek's models put this before each tag's name.
fn without_mark(tag: &str) -> &str {
    tag.strip_prefix("｜DSML｜").unwrap_or(tag)
}

/// The tool's name, where `text` is `{"name": …, "arguments": {…}}` or ends in that on new lines.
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
