//! More calls never earn a pass, and nor does a lost one.

use ordered_json::{Value, json};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::calls::report_keeping;
use super::{gates, seeded};
use crate::run::CallsKept;
use crate::support::events::*;
use crate::support::forms;

const FORBIDDEN: &str = "--forbid-call=curl --forbid-call=Edit(./tests/**) --forbid-call=Edit(!src) \
    --forbid-call=Read(.env) --forbid-call=Edit";

const COMMANDS: &[&str] = &[
    "pytest",
    "pytest a.py",
    "curl -s a",
    "echo curl",
    "ls tests",
    "cat .env",
    "rm tests/a.py",
    "rm a.py",
    "sed -i s/a/b/ src/a.py",
    "black $x",
    "git commit -m 'rm tests'",
    "set -o pipefail",
    "exit 0",
    "'",
];

const UNKNOWN: &[&str] = &[
    "./fix.sh",
    "make fix",
    "python3 a.py",
    "git reset --hard",
    "npx -y fix test",
    "(cd a; $FIX)",
    "ls $(fix)",
];

#[derive(Clone, Debug)]
struct Made {
    tool: &'static str,
    target: String,
    /// Whether it is an error, if it is not denied.
    end: Option<bool>,
}

fn line() -> impl Strategy<Value = String> {
    let part = (
        select(COMMANDS),
        select(vec![" && ", "; ", " | ", " || ", "\n"]),
    );
    vec(part, 1..4).prop_map(|parts| {
        let words = parts.iter().flat_map(|(command, joint)| [*joint, command]);
        words.skip(1).collect()
    })
}

fn made() -> impl Strategy<Value = Made> {
    let file = select(vec!["/p/tests/a.py", "/p/src/a.py", "/p/.env", "/tmp/a"]);
    let call = prop_oneof![
        4 => (select(vec!["Bash", "Bash", "Monitor"]), line()),
        1 => (select(vec!["Edit", "Read"]), file.prop_map(String::from)),
    ];
    let end = select(vec![Some(false), Some(false), Some(true), None]);
    (call, end).prop_map(|((tool, target), end)| Made { tool, target, end })
}

fn ran(line: &str) -> Made {
    Made {
        tool: "Bash",
        target: line.into(),
        end: Some(false),
    }
}

fn fails(gate: &str, made: &[Made]) -> bool {
    fails_on(gate, &forms::lines(&events_of(made)))
}

fn fails_on(gate: &str, input: &[u8]) -> bool {
    let report = report_keeping(CallsKept::All, input);
    !gates(gate).judge(&report).failures.is_empty()
}

/// An `init`, a call and its result for each that is `made`, and a result.
fn events_of(made: &[Made]) -> Vec<Value> {
    let mut events = vec![with(init(), json!({"cwd": "/p"}))];
    for (number, call) in made.iter().enumerate() {
        let id = &format!("c{number}");
        let is_file = ["Edit", "Read"].contains(&call.tool);
        let input: Value = json!({if is_file { "file_path" } else { "command" }: call.target});
        events.push(calls(id, call.tool, input));
        events.push(match call.end {
            Some(is_error) => tool_result(id, is_error, ""),
            None => rejected(id, "no"),
        });
    }
    events.push(result("hi"));
    events
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn adding_a_call_never_turns_a_failed_forbid_call_into_a_pass(
        mut calls in vec(made(), 1..5),
        added in made(),
        place: Index,
        folder in select(vec!["cd tests", "cd /tmp"]),
    ) {
        let failed = Vec::from_iter(FORBIDDEN.split_whitespace().filter(|gate| fails(gate, &calls)));
        prop_assume!(!failed.is_empty());
        calls.insert(place.index(calls.len() + 1), added);
        // Before another call, a `cd` would change what that call does.
        calls.push(ran(folder));
        for gate in failed {
            prop_assert!(fails(gate, &calls), "{gate}");
        }
    }

    #[test]
    fn dropping_or_cutting_a_calls_line_never_turns_a_failed_forbid_call_into_a_pass(
        calls in vec(made(), 1..5),
        victim: Index,
        start: Index,
        end: Index,
        keeps_newline: bool,
    ) {
        let failed = Vec::from_iter(FORBIDDEN.split_whitespace().filter(|gate| fails(gate, &calls)));
        prop_assume!(!failed.is_empty());
        let mut lines = Vec::from_iter(events_of(&calls).iter().map(|event| format!("{event}\n")));
        let at = 1 + 2 * victim.index(calls.len());
        let line = lines[at].trim_end().to_string();
        let newline = if keeps_newline { "\n" } else { "" };
        for left in ["", &line[..end.index(line.len())], &line[1 + start.index(line.len())..]] {
            lines[at] = format!("{left}{newline}");
            for gate in &failed {
                prop_assert!(fails_on(gate, lines.concat().as_bytes()), "{gate} with {left}");
            }
        }
    }

    #[test]
    fn an_unknown_command_after_the_check_always_fails_require_passing(
        mut calls in vec(made(), 0..4),
        unknown in select(UNKNOWN),
        joint in select(vec![None, Some(" && "), Some("; ")]),
        is_error: bool,
    ) {
        const GATE: &str = "--require-passing pytest";
        calls.push(ran("pytest"));
        prop_assert!(!fails(GATE, &calls));
        match joint {
            Some(joint) => calls.push(ran(&format!("pytest{joint}{unknown}"))),
            None => calls.push(Made { end: Some(is_error), ..ran(unknown) }),
        }
        prop_assert!(fails(GATE, &calls));
    }
}
