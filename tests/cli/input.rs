//! The forms of input, whole and damaged.

use ordered_json::{Value, json};

use crate::events::*;
use crate::fixtures;
use crate::forms::{FORMS, lines};
use crate::harness::{on_events, on_fixture, run, snapshot};

#[test]
fn every_form_gives_the_same_report() {
    for name in [
        "three-agents",
        "denied-then-fork",
        "multiline",
        "decoy",
        "terminated-awaiting-fork",
    ] {
        let expected = on_fixture("--json", name);
        for (form, write) in FORMS {
            assert_eq!(
                run("--json", &write(&fixtures::events(name))),
                expected,
                "{name} as {form}"
            );
        }
    }
}

#[test]
fn input_without_events_names_its_cause() {
    let transcript = lines(&[json!({"parentUuid": null, "sessionId": "s", "type": "assistant"})]);
    let container = lines(&[json!({"log": format!("{}\n", result("SECRET")), "stream": "stdout"})]);
    let inputs: [(&str, &[u8]); 7] = [
        ("empty", b""),
        ("blank", b"\r\n\n"),
        ("text", b"Starting\nError: no\xff key\r\n\n"),
        ("API error", br#"API Error: 401 {"type":"error"}"#),
        ("transcript", &transcript),
        ("container", &container),
        ("gzip", b"\x1f\x8b\x08\0\0\n{\"\xe5\nSECRET"),
    ];
    snapshot(
        "no-events",
        &inputs
            .map(|(name, input)| format!("{name}\n{}", run("", input)))
            .concat(),
    );
}

#[test]
fn invalid_utf8_loses_nothing_else() {
    assert_eq!(
        run(
            "",
            b"{\"type\":\"result\",\"result\":\"caf\xe9!\",\"\xff\":1}"
        )
        .outcome(),
        (0, "caf\u{fffd}!\n")
    );
}

fn denials_and_exit(input: &str) -> (String, i32) {
    let ran = run("-g denials --require-no-denials", input.as_bytes());
    (ran.stdout.trim().into(), ran.code)
}

#[test]
fn damage_after_the_last_result_is_incomplete() {
    let whole = format!("{}\n{}\n", init(), result("hi"));
    for tail in [
        "{",
        "{\"ty",
        "[{\"type\":\"user\"}",
        "[\n",
        "{\n  \"type\": \"system\",\n",
        "{ \"type\": oops }\n",
    ] {
        assert_eq!(
            run("", format!("{whole}{tail}").as_bytes()).outcome(),
            (4, ""),
            "{tail}"
        );
    }
    for noise in [
        "{ not json }",
        "[DEBUG] {\"cut",
        "[1, 2",
        "{\"level\":\"info\"}",
        "[{\"a\":1},null]",
        "{\n  a: 1\n}",
        "]",
    ] {
        assert_eq!(
            run("", format!("{whole}{noise}\n").as_bytes()).outcome(),
            (0, "hi\n"),
            "{noise}"
        );
    }
}

#[test]
fn text_right_after_an_event_is_damage() {
    assert_eq!(
        run("", format!("{}}}]\n", result("hi")).as_bytes()).outcome(),
        (4, "")
    );
}

#[test]
fn a_prefixed_event_can_be_cut_too() {
    let log = format!(
        "12:00:01 {}\n12:00:02 {}\n12:00:03 {{\"type\":\"sys",
        init(),
        result("hi")
    );
    assert_eq!(run("", log.as_bytes()).outcome(), (4, ""));
}

#[test]
fn damage_hides_denials_unless_it_took_only_a_partial_message() {
    let around =
        |middle: &str| denials_and_exit(&format!("{}\n{middle}\n{}\n", init(), result("hi")));
    let partial = json!({"type": "stream_event", "event": {"text": "a word or two"}}).to_string();
    let (head, tail) = partial.split_at(44);
    assert_eq!(around(&format!("{head}\n{tail}")), ("0".into(), 0));
    for lost in [
        format!("{head}{}\n{tail}", result("lost")),
        format!("{head}{}", says("lost")),
        result("lost").to_string()[..60].into(),
        says("hi").to_string()[..35].into(),
        "{".into(),
    ] {
        assert_eq!(around(&lost), ("".into(), 4), "{lost}");
    }
    let error = tool_result("c1", true, "in {braces} too").to_string();
    let to_first_brace = error.split_inclusive('}').next().unwrap();
    assert_eq!(around(to_first_brace), ("".into(), 1));
}

#[test]
fn a_pretty_log_that_was_cut_does_not_swallow_the_next_run() {
    let first = format!("{:#}", Value::from(fixtures::events("fork-off")));
    let after = |text| first.find(text).unwrap() + str::len(text);
    let in_tools = ["\"tools\": [\n", "\"Task\",\n"].map(after);
    for end in [
        "[\n",
        "\"system\",\n",
        "\"tools\": [\n",
        "\"Task\",\n",
        "\n  },\n",
    ]
    .map(after)
    {
        for (form, write) in FORMS.iter().filter(|(form, _)| !form.starts_with("utf-16")) {
            let log = [first[..end].into(), write(&fixtures::events("plain"))].concat();
            // An indented `init` passes for the next of the tools, so the damage is in its turn.
            let loses_init = *form == "spaces" && in_tools.contains(&end);
            let expected = if loses_init { (4, "") } else { (0, "Hello.\n") };
            assert_eq!(
                run("", &log).outcome(),
                expected,
                "cut at {end}, then {form}"
            );
        }
    }
}

#[test]
fn look_alikes_in_a_broken_pretty_event_are_not_events() {
    let call = calls(
        "c1",
        "Note",
        json!({"items": [{"type": "result", "result": "DECOY"}]}),
    );
    let broken = format!("{call:#}").replacen('\n', "\n\"a\": 1,\nWarning: low disk\n", 1);
    assert_eq!(run("-c", broken.as_bytes()).outcome(), (4, "0\n"));
}

#[test]
fn deep_nesting_loses_nothing() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let input = format!(
        "{{\"type\":\"user\",\"tool_use_result\":{deep},\"is_error\":true}}\n{{\n\"type\":\"result\",\n\"structured_output\":{deep}}}"
    );
    assert_eq!(
        run("", input.as_bytes()).outcome(),
        (0, &*format!("{deep}\n"))
    );
}

#[test]
fn lines_longer_than_the_buffer_are_whole() {
    let long = "a line\n".repeat(700_000);
    assert_eq!(
        run("", &lines(&[init(), says(&long), result(&long)])).outcome(),
        (0, &*long)
    );
}

#[test]
fn no_piece_of_an_event_is_quoted_as_a_last_line() {
    let call = calls(
        "c1",
        "Write",
        json!({"content": "a SECRET here", "lines": ["SECRET", "SECRET"]}),
    );
    let wrapped = json!({"entry": {"input": call["message"]["content"][0]["input"]}});
    for event in [call, wrapped] {
        for (form, write) in FORMS
            .iter()
            .filter(|(form, _)| form.contains("prefix") || form.contains("lines"))
        {
            let text = String::from_utf8(write(std::slice::from_ref(&event))).unwrap();
            let cuts = text
                .match_indices("SECRET")
                .flat_map(|(at, _)| [&text[..at + 6], &text[..at + 7]]);
            for piece in cuts.chain([&text[text.find("a SECRET").unwrap()..]]) {
                let ran = run("", piece.as_bytes());
                assert!(
                    ran.code == 4 && !ran.stderr.contains("SECRET"),
                    "{form}: {piece}\n{ran}"
                );
            }
        }
    }
}

#[test]
fn a_repeated_or_malformed_key_loses_no_event() {
    let input = r#"{"type":"system","\udc00":1,"subtype":"init","message":"\ud800"}
        {"type":"assistant","message":1e999,"message":{"content":[1,{"\ud800":[],"type":"text","text":"a\\ud800"}]}}"#;
    assert_eq!(
        run("-g last_message", input.as_bytes()).outcome(),
        (4, "a\\ud800\n")
    );
}

#[test]
fn text_that_ends_in_a_brace_opens_no_event() {
    let noise = "12:00 Error: spawn failed {\n12:00   code: 'ENOENT'\n12:00 }\n12:00 config {\n12:00   \"a\": 1,\n";
    let log = format!("12:00 {}\n{noise}12:00 {}\n{noise}", init(), result("hi"));
    assert_eq!(
        run("--require-no-denials", log.as_bytes()).outcome(),
        (0, "hi\n")
    );
}

#[test]
fn the_fast_path_does_not_skip_a_cut_event_or_one_that_shares_its_line() {
    let skippable = [
        tool_result("c1", false, "fine"),
        json!({"type": "stream_event", "event": {}}),
    ];
    for first in skippable.map(|event| event.to_string()) {
        let after_result =
            |line: String| run("", format!("{}\n{line}\n", result("hi")).as_bytes()).code;
        assert_eq!(after_result(first.clone()), 0);
        assert_eq!(after_result(first.trim_end_matches('}').into()), 4);
        assert_eq!(after_result(format!("{first}{}", init())), 4);
        assert_eq!(
            after_result(format!("{}{}", &first[..first.len() - 2], init())),
            4
        );
    }
}

#[test]
fn other_fields_of_the_wrong_type_are_absent() {
    let odd = json!({"terminal_reason": 3, "num_turns": [], "origin": "x", "subagent_stats": 3, "errors": {}, "modelUsage": 1});
    assert_eq!(
        on_events("", &[with(result("hi"), odd)]).outcome(),
        (0, "hi\n")
    );
}
