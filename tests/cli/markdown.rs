//! `--markdown`.

use ordered_json::json;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::events::*;
use crate::fixtures;
use crate::harness::{on_events, run, snapshot};

#[test]
fn tables() {
    let log = fixtures::log(&[
        "plain",
        "api-429",
        "killed-in-tool",
        "denied",
        "fork",
        "2.1.358/sigkill-in-tool-then-continue",
    ]);
    let show = |args: &str| format!("{args}\n{}", run(&format!("--markdown {args}"), &log));
    let cases = [
        "--each-session --forbid fork",
        "",
        "2.1.302/plain.jsonl",
        "2.1.302/plain.jsonl no-such-file 2.1.302/plain-json.json",
        "--each-session 2.1.358/fork-then-clear.jsonl",
    ];
    snapshot("markdown", &cases.map(show).concat());
}

#[test]
fn it_is_one_output_among_others() {
    for other in ["-j", "-s", "--calls", "-g status"] {
        assert_eq!(run(&format!("--markdown {other}"), b"").outcome(), (2, ""));
    }
}

#[test]
fn text_from_the_stream_stays_text() {
    let hostile = [
        "@team ![a](https://a.test/a) <img src=x> &amp; #12",
        "a | b \\| c \\\\| d \\",
        "` `` ``` **a** [b](c)",
        "a`",
        "a\n\n# Big\r\n- b\u{2028}<script>",
        "`) | `<b>",
    ];
    for text in hostile {
        let session = json!({"session_id": text});
        let events = [init(), asks_for("c1", text), error(text)];
        let ran = on_events(
            "--markdown",
            &events.map(|event| with(event, session.clone())),
        );
        let (mut cells, mut items, mut prose, mut code) = (0, 0, String::new(), Vec::new());
        for event in Parser::new_ext(&ran.stdout, Options::all()) {
            match event {
                Event::Start(Tag::TableCell) => cells += 1,
                Event::Start(Tag::Item) => items += 1,
                Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow | Tag::List(None)) => {}
                Event::End(_) => {}
                Event::Text(text) => prose += &text,
                Event::Code(text) => code.push(text.to_string()),
                other => panic!("{other:?} in {ran}"),
            }
        }
        assert_eq!((cells, items), (16, 1), "{ran}");
        assert_eq!(
            prose, "RunStatusCostTimeTurnsTokensDenialsSubagentserror??1?0: ",
            "{ran}"
        );
        // The name, the subagents, the name again, and the reason.
        assert_eq!(code.len(), 4, "{ran}");
        if !text.contains(['\\', '\n']) {
            assert_eq!(code[1], format!("{text}:1"));
            assert!(code[3].contains(text), "{ran}");
        }
    }
}

/// Some parsers would take `\\|` for an escaped backslash, and then the end of the cell.
#[test]
fn a_backslash_before_a_bar_is_spelt_out_in_a_cell() {
    let events = [init(), asks_for("c1", r"a\|b"), result("hi")];
    let table = on_events("--markdown", &events).stdout;
    assert!(table.contains(r"`a\u005c\|b:1`"), "{table}");
}

#[test]
fn columns_line_up_by_the_width_of_their_text() {
    let events = [init(), asks_for("c1", "審査する係の者"), result("hi")];
    let table = on_events("--markdown", &events).stdout;
    let widths = table.lines().map(textwrap::core::display_width);
    assert_eq!(
        std::collections::BTreeSet::from_iter(widths).len(),
        1,
        "{table}"
    );
}

#[test]
fn a_cell_names_the_commonest_subagents_and_counts_the_rest() {
    let mut by_type = json!({"zebra": 9});
    for number in 10..22 {
        by_type[format!("reviewer-of-part-{number}")] = json!(1);
    }
    let ran = on_events(
        "--markdown",
        &[with(
            result("a"),
            json!({"subagent_stats": {"by_type": by_type}}),
        )],
    );
    let cell = "| `reviewer-of-part-10:1,reviewer-of-part-11:1,zebra:9` and 10 more |";
    assert!(ran.stdout.contains(cell), "{ran}");
}
