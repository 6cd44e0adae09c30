//! Each denial has a kind, and the warning advises by that.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{on_events, on_fixture, run};

fn column(rows: &str, position: usize) -> Vec<&str> {
    let cells = rows.lines().map(|row| row.split('\t').nth(position));
    cells.map(Option::unwrap).collect()
}

#[test]
fn each_kind_of_denial_is_told_from_the_others() {
    let rows = on_fixture("--denials", "2.1.358/denials-of-each-kind").stdout;
    assert_eq!(
        column(&rows, 3),
        [
            "approval",
            "outside",
            "unchecked",
            "protected",
            "rule",
            "hook"
        ]
    );
}

#[test]
fn the_warning_gives_the_remedy_of_its_kind_and_no_other() {
    let remedies = [
        "--allowedTools",
        "--add-dir",
        "plain commands",
        "no rule grants",
        "the hook",
    ];
    for (reason, kind, remedy) in [
        (
            "This command requires approval",
            "approval",
            Some("--allowedTools"),
        ),
        (
            "/a is outside the working directories, and needs approval",
            "outside",
            Some("--add-dir"),
        ),
        (
            "It changes directory before running git, and needs approval",
            "unchecked",
            Some("plain commands"),
        ),
        (
            "It would edit a, which is a sensitive file",
            "protected",
            Some("no rule grants"),
        ),
        (
            "PreToolUse:Bash hook error: this can't be checked",
            "hook",
            Some("the hook"),
        ),
        ("No.", "null", None),
    ] {
        let events = [
            init(),
            calls("c1", "Bash", json!({})),
            rejected("c1", reason),
            result("hi"),
        ];
        assert_eq!(column(&on_events("--denials", &events).stdout, 3), [kind]);
        let said = on_events("-q", &events).stderr;
        let given = remedies.into_iter().filter(|remedy| said.contains(remedy));
        assert_eq!(Vec::from_iter(given), Vec::from_iter(remedy), "{said}");
    }
}

#[test]
fn the_denials_of_several_files_name_their_file_and_session() {
    let files = "2.1.302/denied.jsonl 2.1.302/plain.jsonl 2.1.302/denied-twice.jsonl";
    let rows = run(&format!("--denials {files}"), b"").stdout;
    let twice = "2.1.302/denied-twice.jsonl";
    assert_eq!(column(&rows, 5), ["2.1.302/denied.jsonl", twice, twice]);
    let session = on_fixture("-g session_id", "2.1.302/denied").stdout;
    assert_eq!(column(&rows, 4)[0], session.trim_end());

    let objects = run(&format!("--denials --json {files}"), b"").stdout;
    assert_eq!(objects.lines().count(), 3);
    let first: Value = ordered_json::from_str(objects.lines().next().unwrap()).unwrap();
    let keys = Vec::from_iter(first.as_object().unwrap().keys());
    assert_eq!(
        keys,
        ["tool", "target", "reason", "kind", "session_id", "file"]
    );
    assert_eq!(first["kind"], "approval");
}
