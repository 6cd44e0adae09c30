//! What a call with no target is about, in a few words that give away no content and no secret.

use crate::claude::names::is_private_argument;
use crate::common::excerpt::{shorten, shorten_to};
use crate::common::json::Json;

const MAX_ARGUMENTS: usize = 2;
const MAX_ARGUMENT_CHARS: usize = 60;

pub fn gist(input: Json) -> Option<String> {
    todo_in_progress(input.field("todos")).or_else(|| first_arguments(input))
}

fn todo_in_progress(todos: Json) -> Option<String> {
    let in_progress = todos.filter_items(|todo| {
        let [status, content] = todo.fields(["status", "content"]);
        if status.is_str("in_progress") {
            content.text()
        } else {
            None
        }
    });
    Some(shorten(in_progress.first()?).into())
}

/// Formats a call's first arguments, as in `id=7 title="Fix it"`.
fn first_arguments(input: Json) -> Option<String> {
    let mut arguments = Vec::new();
    input.each_member(|name, value| {
        if arguments.len() < MAX_ARGUMENTS
            && !is_private_argument(name)
            && let Some(scalar) = value.scalar()
        {
            arguments.push(argument(name, &scalar));
        }
    });
    if arguments.is_empty() {
        return None;
    }
    Some(arguments.join(" "))
}

fn argument(name: &str, value: &str) -> String {
    let [name, value] = [name, value].map(|text| shorten_to(MAX_ARGUMENT_CHARS, text));
    if value.contains(char::is_whitespace) {
        format!("{name}=\"{value}\"")
    } else {
        format!("{name}={value}")
    }
}
