//! A call that the log lost, or whose result it damaged, fails the gates on calls.

use ordered_json::json;

use crate::events::*;
use crate::harness::{on_events, run};
use crate::steps::events_of;
use crate::{fixtures, forms};

const GATES: [&str; 3] = [
    "--forbid-call 'git push'",
    "--require-passing pytest",
    "--require files_changed!=[\"a\"]",
];

#[test]
fn a_result_without_its_call_fails_each_gate() {
    for lost in ["git push", "-git push"] {
        let mut events = events_of(&["pytest", lost]);
        events.remove(3);
        for gate in GATES {
            let ran = on_events(gate, &events);
            assert!(
                ran.code == 1 && ran.stderr.contains("answers a call"),
                "{ran}"
            );
        }
        assert_eq!(on_events("--fail-on any", &events).code, 0);
    }
}

#[test]
fn a_resumed_run_may_open_with_an_earlier_calls_result() {
    let resumed = forms::lines(&fixtures::events("2.1.358/defer-then-resume")[3..]);
    for before in [vec![], fixtures::bytes("killed-in-tool")] {
        let log = [before, resumed.clone()].concat();
        assert_eq!(run(GATES[0], &log).code, 0);
    }
}

#[test]
fn a_result_that_is_cut_anywhere_cannot_hide_the_event_on_its_line() {
    let output = json!({"stdout": "a", "files": [{"b": 1}, {"c": 2}]}).to_string();
    let events = events_of(&[&format!("ls => {output}"), "?git push"]);
    let mut lines = Vec::from_iter(events.iter().map(|event| format!("{event}\n")));
    let whole = lines[2].clone();
    for cut in 1..whole.len() {
        lines[2] = whole[..cut].into();
        let ran = run(GATES[0], lines.concat().as_bytes());
        assert_ne!(ran.code, 0, "{}", lines[2]);
    }
}

#[test]
fn a_split_result_matters_only_where_an_option_asks_about_calls() {
    // A piece that ends in a brace looks whole to the fast path.
    for filler in ["x", "}"] {
        let diff = json!({"changedFiles": ["/p/tests/a.py"]});
        let details = json!({"stdout": filler.repeat(60_000), "bashEditDiff": diff});
        let mut log = forms::lines(&events_of(&[&format!("./tidy.sh => {details}")]));
        log.insert(49_152, b'\n');
        let ran = run("--forbid-call Edit(tests/**)", &log);
        assert!(ran.code == 1 && ran.stderr.contains("split"), "{ran}");
        let ran = run("-q", &log);
        assert_eq!((ran.code, &*ran.stderr), (0, ""));
    }
}

#[test]
fn the_count_of_denials_does_not_depend_on_the_options() {
    let mut events = vec![init()];
    let mut list = Vec::new();
    for number in 0..400 {
        let id = &format!("c{}", number % 10);
        let input = json!({"command": format!("ls {}", number % 7)});
        events.extend([
            calls(id, "Bash", input.clone()),
            tool_result(id, true, "no"),
        ]);
        if number % 3 == 0 {
            list.push(json!({"tool_use_id": id, "tool_name": "Bash", "tool_input": input}));
        }
    }
    events.push(with(result("hi"), json!({"permission_denials": list})));
    for more in ["", "--trace", GATES[0]] {
        let ran = on_events(&format!("-g denials {more}"), &events);
        assert_eq!(ran.stdout, "134\n", "{more}");
    }
}
