//! Results that are not the last word, and successes whose work was not done.

use ordered_json::json;

use crate::events::*;
use crate::fixtures;
use crate::harness::{codes, exit, on_fixture, report};

#[test]
fn only_the_main_thread_can_go_on_after_a_result() {
    let after = |event| exit(&[init(), says("hi"), result("hi"), event]);
    assert_eq!(
        [
            after(init()),
            after(says("more")),
            after(calls("c1", "Bash", json!({})))
        ],
        [4, 4, 4]
    );
    assert_eq!(
        [
            after(child_of("c1", says("late"))),
            after(tool_result("c1", false, ""))
        ],
        [0, 0]
    );
}

#[test]
fn a_result_clears_the_debt_only_if_it_answers_the_newest_turn() {
    let structured = with(result(""), json!({"structured_output": {}}));
    assert_eq!(
        exit(&[init(), says("wait"), init(), says("done"), result("wait")]),
        4
    );
    assert_eq!(
        exit(&[init(), says("wait"), init(), says("done"), result("done")]),
        0
    );
    assert_eq!(
        exit(&[init(), says("wait"), init(), says("done"), error("failed")]),
        3
    );
    assert_eq!(
        exit(&[
            init(),
            says("wait"),
            init(),
            says("done"),
            structured.clone()
        ]),
        4
    );
    assert_eq!(exit(&[init(), says("wait"), init(), structured]), 0);
}

#[test]
fn the_result_that_opens_a_resumed_run_is_not_final() {
    let opening = with(
        result(""),
        json!({"num_turns": 0, "origin": {"kind": "task-notification"}}),
    );
    assert_eq!(exit(&[init(), opening.clone()]), 4);
    assert_eq!(
        exit(&[init(), with(opening, json!({"local_command": "custom"}))]),
        0
    );
}

#[test]
fn a_success_can_say_that_the_work_is_not_done() {
    for (stop, text, code) in [
        ("refusal", "no", 3),
        ("pause_turn", "half", 4),
        ("max_tokens", "half", 4),
        ("tool_deferred", "half", 4),
        ("tool_use", " ", 4),
        ("tool_use", "done", 0),
    ] {
        assert_eq!(
            exit(&[with(result(text), json!({"stop_reason": stop}))]),
            code,
            "{stop}"
        );
    }
}

#[test]
fn a_result_may_pay_with_a_whole_message_or_its_last_block() {
    let blocks = [
        in_message("m1", says("One. ")),
        in_message("m1", says("Two.")),
    ];
    for (text, code) in [("One.\n\nTwo.", 0), (" Two.", 0), ("One.", 4)] {
        assert_eq!(
            exit(&[&[init(), init()], &blocks[..], &[result(text)]].concat()),
            code,
            "{text}"
        );
    }
}

#[test]
fn what_the_cli_asked_for_matters_only_in_its_own_turn() {
    for request in [nudge(CONTINUE), nudge("Stop hook feedback: no")] {
        let unanswered = [init(), says("half"), request.clone(), result("")];
        assert_eq!(exit(&unanswered), 4);
        assert_eq!(
            exit(&[&unanswered[..], &[init(), result("next")]].concat()),
            0
        );
        assert_eq!(
            exit(&[init(), says("hi"), child_of("c1", request), result("hi")]),
            0
        );
    }
}

#[test]
fn a_written_call_starts_a_line_and_ends_the_answer() {
    for (text, code) in [
        ("<invoke name=\"Bash\">\n</invoke>\n ", 4),
        (
            "Now.\n<function_calls>\n<invoke name=\"Bash\"></invoke></function_calls>",
            4,
        ),
        ("Now.\n<tool_call>\n{}\n</tool_call>", 4),
        ("<function=Bash>\n</function>", 4),
        ("<｜DSML｜invoke name=\"Bash\">\n</｜DSML｜tool_calls>", 4),
        ("<tool_call>\n</html>", 0),
        ("It wrote <invoke name=\"Bash\"></invoke>", 0),
        ("<invoke name=\"Bash\"></invoke> is the form.", 0),
    ] {
        assert_eq!(exit(&[result(text)]), code, "{text}");
    }
}

#[test]
fn json_is_a_written_call_only_if_it_is_just_a_call_of_an_offered_tool() {
    let call = r#"{"name": "Bash", "parameters": {"command": "ls"}}"#;
    let code = |text: &str| exit(&[init(), says(text), result(text)]);
    assert_eq!([call, &format!("Now.\n{call}\n")].map(code), [4, 4]);
    for answer in [
        &call.replace("Bash", "lookup"),
        &format!("{call} is the form."),
        r#"{"name": "Bash", "arguments": {}, "safe": true}"#,
        r#"{"name": "Bash", "arguments": 2}"#,
    ] {
        assert_eq!(code(answer), 0, "{answer}");
    }
    let output = json!({"structured_output": {"name": "Bash", "arguments": {}}});
    assert_eq!(exit(&[init(), with(result(""), output)]), 0);
}

#[test]
fn an_empty_answer_is_ok_only_from_a_slash_command() {
    let of_clear = with(result(""), json!({"local_command": "clear"}));
    assert_eq!(exit(&[init(), result(" ")]), 4);
    assert_eq!(exit(&[init(), child_of("c1", says("hi")), result("")]), 4);
    assert_eq!([exit(&[init(), of_clear]), exit(&[result(" \n")])], [0, 4]);
}

#[test]
fn a_run_that_lacks_its_answer_keeps_a_warning_code_and_says_it_once() {
    for (name, code) in [
        ("2.1.358/silent-after-tool", "empty-answer"),
        ("2.1.358/schema-answered-in-prose", "no-structured-output"),
        ("structured-then-fork", "earlier-structured-output"),
    ] {
        let ran = on_fixture("", name);
        assert_eq!(ran.outcome(), (4, ""));
        assert_eq!(ran.stderr.lines().count(), 1, "{ran}");
        let report = report(&fixtures::events(name));
        assert_eq!(codes(&report["warnings"]), [code]);
        assert_eq!(report["answer"], json!(null));
    }
}

#[test]
fn a_verdict_from_before_the_reviewer_reported_passes_no_gate() {
    let gate = "--require structured_output.verdict=fail";
    assert_eq!(on_fixture(gate, "structured-then-fork").code, 4);
}

#[test]
fn a_written_call_with_a_made_up_result_is_no_answer() {
    let code = |answer: &str| exit(&[init(), says(answer), result(answer)]);
    let call = "<tool_call>\n{}\n</tool_call>";
    for tag in ["function_results", "tool_response", "tool_result"] {
        let invented = format!("<{tag}>\nok\n</{tag}>\nIt works.");
        assert_eq!(code(&format!("{call}\n{invented}")), 4);
        assert_eq!(code(&format!("{call}\r\n\r\n{invented}")), 4);
        assert_eq!(code(&format!("{call}\nIt is answered by\n{invented}")), 0);
        assert_eq!(code(&invented), 0);
    }
}

#[test]
fn only_the_last_main_thread_message_can_be_aborted_for_the_run() {
    let aborted = with(says("ha"), json!({"aborted": true}));
    for (messages, code) in [
        ([says("hi"), aborted.clone()], 4),
        ([aborted.clone(), says("hi")], 0),
        ([says("hi"), child_of("c1", aborted)], 0),
    ] {
        let events = [&[init()], &messages[..], &[result("hi")]].concat();
        assert_eq!(exit(&events), code, "{events:?}");
    }
}
