//! Rebuilding the whole reply, and `--text`.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{on_events, on_fixture, report};

/// The answer, and what `--text` prints, for a turn whose result has `text`.
fn answer_and_text(middle: &[Value], text: &str) -> [String; 2] {
    ["", "--text"]
        .map(|args| on_events(args, &[&[init()], middle, &[result(text)]].concat()).stdout)
}

fn part(message: &str, text: &str) -> Value {
    in_message(message, says(text))
}

#[test]
fn a_reply_is_its_messages_blocks_and_reaches_back_over_a_continuation() {
    let whole = ["One. Two.\n"; 2];
    assert_eq!(
        answer_and_text(&[part("m1", "One. "), part("m1", "Two.")], "Two."),
        whole
    );
    assert_eq!(
        answer_and_text(
            &[part("m1", "One. "), nudge(CONTINUE), part("m2", "Two.")],
            "Two."
        ),
        whole
    );
    assert_eq!(
        answer_and_text(
            &[
                part("m1", "One. "),
                child_of("c1", says("no")),
                part("m1", "Two.")
            ],
            ""
        ),
        whole
    );
}

#[test]
fn anything_else_between_two_texts_keeps_them_apart() {
    let typed_by_a_person = with(nudge(CONTINUE), json!({"isSynthetic": false}));
    for between in [
        vec![],
        vec![typed_by_a_person],
        vec![child_of("c1", nudge(CONTINUE))],
        vec![
            nudge(CONTINUE),
            in_message("m2", calls("c1", "Bash", json!({}))),
        ],
        vec![nudge(CONTINUE), synthetic("API Error")],
        vec![nudge(CONTINUE), nudge("Stop hook feedback: more")],
        vec![nudge(CONTINUE), init()],
    ] {
        let events = [&[part("m1", "One.")], &between[..], &[part("m2", "Two.")]].concat();
        assert_eq!(
            answer_and_text(&events, "Two."),
            ["Two.\n", "One.\nTwo.\n"],
            "{between:?}"
        );
    }
    assert_eq!(
        answer_and_text(&[says("One."), says("Two.")], "Two.")[0],
        "Two.\n",
        "messages without ids"
    );
}

#[test]
fn the_result_stands_unless_it_is_only_a_part_of_the_reply() {
    let reply = [part("m1", "One. "), part("m1", "Two.")];
    assert_eq!(answer_and_text(&reply, "One.\n\nTwo.")[0], "One.\n\nTwo.\n");
    assert_eq!(answer_and_text(&reply, "Three.")[0], "Three.\n");
    let without_text = with(result(""), json!({"result": null}));
    assert_eq!(
        on_events("", &[init(), says("One."), without_text]).stdout,
        ""
    );
}

#[test]
fn a_new_prompt_drops_the_structured_output_and_a_notification_does_not() {
    let first = with(
        result(""),
        json!({"structured_output": true, "result_index": 0}),
    );
    let then = |fields| {
        on_events(
            "-g structured_output",
            &[first.clone(), with(result("hi"), fields)],
        )
    };
    assert_eq!(then(json!({"result_index": 1})).outcome(), (1, ""));
    assert_eq!(
        then(json!({"result_index": 1, "origin": {"kind": "task-notification"}})).outcome(),
        (0, "true\n")
    );
    assert_eq!(then(json!({})).outcome(), (0, "true\n"));
}

#[test]
fn text_is_printed_whatever_the_status() {
    assert_eq!(
        on_fixture("--text", "killed-in-tool").outcome(),
        (4, "Starting the slow step.\n")
    );
    assert_eq!(on_fixture("--text", "api-401").outcome(), (3, ""));
    assert_eq!(
        on_events("--text", &[says("one\n"), says("two")]).outcome(),
        (4, "one\ntwo\n")
    );
}

#[test]
fn two_sessions_never_share_a_line_of_text() {
    let other = |event| with(event, json!({"session_id": "s2"}));
    let events = [
        part("m1", "a"),
        other(init()),
        part("m1", "b"),
        other(part("m1", "c")),
    ];
    assert_eq!(on_events("--text", &events).stdout, "ab\nc\n");
}

#[test]
fn a_reply_joins_across_thinking_and_stops_at_a_server_tools_call() {
    for (name, answer) in [
        (
            "2.1.358/output-limit-then-thinking",
            "The findings: first, a leak; second, a race.\n",
        ),
        ("2.1.358/server-search", "It came out in May.\n"),
    ] {
        assert_eq!(on_fixture("", name).outcome(), (0, answer));
    }
}

/// The length of the displaced answer of a run that has `middle` in it, and then says `last`.
fn displaced(middle: &[Value], last: &str) -> Option<usize> {
    let report = report(&[&[init()], middle, &[says(last), result(last)]].concat());
    let displaced = report["displaced_answer"].as_str();
    let before = displaced.map(|text| format!("{text}\n\n"));
    assert_eq!(report["answer"], before.unwrap_or_default() + last);
    displaced.map(|text| text.chars().count())
}

fn says_chars(count: usize) -> Value {
    says(&"é".repeat(count))
}

#[test]
fn a_displaced_answer_has_200_characters_and_over_twice_the_answers() {
    assert_eq!(displaced(&[says_chars(199)], "Bye."), None);
    assert_eq!(displaced(&[says_chars(200)], "Bye."), Some(200));
    assert_eq!(displaced(&[says_chars(200)], &"é".repeat(99)), Some(200));
    assert_eq!(displaced(&[says_chars(200)], &"é".repeat(100)), None);
    assert_eq!(
        displaced(&[says_chars(210), says_chars(300), says_chars(220)], "Bye."),
        Some(300)
    );
}

#[test]
fn a_reply_that_work_or_a_new_prompt_follows_was_not_displaced() {
    let tool = |name| calls("c1", name, json!({}));
    for (between, length) in [
        (
            vec![tool("TodoWrite"), tool("TaskUpdate"), tool("TaskStop")],
            Some(300),
        ),
        (
            vec![nudge("Stop hook feedback: test it"), tool("Bash")],
            Some(300),
        ),
        (vec![tool("Bash")], None),
        (vec![tool("TodoWrite"), tool("Bash")], None),
        (vec![result("first"), init()], None),
        (vec![says("Bye."), result("Bye."), init()], None),
    ] {
        let middle = [&[says_chars(300)], &between[..]].concat();
        assert_eq!(displaced(&middle, "Bye."), length, "{between:?}");
    }
}

#[test]
fn an_earlier_result_is_displaced_only_by_notifications() {
    let long = "x".repeat(300);
    let notified = with(
        result("Bye."),
        json!({"origin": {"kind": "task-notification"}}),
    );
    let structured = with(result(&long), json!({"structured_output": {}}));
    for (results, is_displaced) in [
        (
            vec![result(&long), notified.clone(), notified.clone()],
            true,
        ),
        (vec![result(&long), notified.clone(), result("Bye.")], false),
        (
            vec![result(&long), result("Next."), notified.clone()],
            false,
        ),
        (vec![error(&long), notified.clone()], false),
        (vec![structured, notified], false),
    ] {
        assert_eq!(
            report(&results)["displaced_answer"] == long,
            is_displaced,
            "{results:?}"
        );
    }
}

#[test]
fn only_the_newest_turns_schema_wants_structured_output() {
    let with_schema = with(init(), json!({"tools": ["StructuredOutput"]}));
    let warnings =
        |first, second| report(&[first, result("hi"), second, result("hi")])["warnings"].clone();
    assert_eq!(warnings(with_schema.clone(), init()), json!([]));
    assert_eq!(
        warnings(init(), with_schema)[0]["code"],
        "no-structured-output"
    );
}

#[test]
fn a_subagents_message_is_a_follow_up_and_another_sessions_is_a_prompt() {
    let review = "word ".repeat(50);
    let displaced = |origin| {
        let remark = with(result("Noted."), json!({"origin": origin}));
        on_events("-g displaced_answer", &[result(&review), remark]).stdout
    };
    let from_subagent = json!({"kind": "peer", "senderTaskId": "t1"});
    assert_eq!(displaced(from_subagent), format!("{review}\n"));
    assert_eq!(displaced(json!({"kind": "peer"})), "");
}
