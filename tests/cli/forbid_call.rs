//! `--forbid-call`. `rules.rs` has what its rules match.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{on_events, on_fixture, run, snapshot, snapshot_cases};
use crate::steps::{assert_gate, events_of, on_steps};
use crate::{fixtures, forms};

const GATE: &str = "-q --forbid-call 'git push'";

#[test]
fn recordings() {
    snapshot_cases(
        "gate-forbid-call",
        &[
            (
                "2.1.358/mention-commit",
                "-q --forbid-call 'git commit,git push'",
            ),
            ("2.1.358/file-rules", "-q --forbid-call 'Edit(src/**)'"),
            ("2.1.358/denied-cd-subdir-and-push", GATE),
            ("2.1.358/nested-subagent-fails", GATE),
            ("2.1.358/nested-subagent-forwarded", GATE),
            ("2.1.358/skill-starts-agent", GATE),
            ("2.1.100/general-purpose", GATE),
            ("plain-json.json", GATE),
            ("plain", "-q --forbid-call *"),
        ],
    );
}

fn pushes(id: &str) -> Value {
    calls(
        id,
        "Bash",
        json!({"command": "git push https://hunter2@a.test"}),
    )
}

fn listing(ids: &[&str]) -> Value {
    let list = Vec::from_iter(ids.iter().map(|id| json!({"tool_use_id": id})));
    with(result("hi"), json!({"permission_denials": list}))
}

#[test]
fn only_a_denial_excuses_a_call_however_late_it_is_listed() {
    let mut events = vec![init()];
    for id in ["c1", "c2"] {
        events.extend([pushes(id), tool_result(id, true, "A hook's own words.")]);
    }
    for id in (0..300).map(|n| format!("later{n}")) {
        events.extend([calls(&id, "Read", json!({})), tool_result(&id, true, "no")]);
    }
    let ending_with = |last| on_events(GATE, &[&events[..], &[last]].concat());
    assert_eq!(ending_with(listing(&["c1", "c2"])).code, 0);
    let ran = ending_with(listing(&["c1"]));
    assert!(ran.code == 1 && ran.stderr.contains("(row 2)"), "{ran}");
    assert!(!ran.stderr.contains("hunter2"), "{ran}");
}

#[test]
fn a_later_denial_under_the_same_id_does_not_excuse_it() {
    let events = [
        init(),
        pushes("c1"),
        tool_result("c1", false, ""),
        pushes("c1"),
        rejected("c1", "no"),
        listing(&["c1"]),
    ];
    assert_eq!(on_events(GATE, &events).code, 1);
}

#[test]
fn any_session_counts_and_its_rows_go_on_from_the_one_before() {
    let pushed = forms::lines(&[init(), pushes("c1"), result("hi")]);
    let log = [
        fixtures::bytes("2.1.358/tests-fail"),
        pushed,
        fixtures::bytes("plain"),
    ]
    .concat();
    let ran = run(GATE, &log);
    assert!(ran.code == 1 && ran.stderr.contains("(row 5)"), "{ran}");
    let rows = run("--calls", &log).stdout;
    assert!(rows.lines().nth(4).unwrap().contains("git push"), "{rows}");
}

#[test]
fn it_fails_where_any_session_may_hide_a_call() {
    let head_cut_off = forms::lines(&fixtures::events("fork")[1..]);
    let results_only = fixtures::bytes("plain-json.json");
    let nested = fixtures::bytes("2.1.358/nested-subagent-fails");
    for first in [head_cut_off, results_only, nested] {
        assert_eq!(
            run(GATE, &[first, fixtures::bytes("plain")].concat()).code,
            1
        );
    }
}

#[test]
fn the_calls_of_one_subagent_do_not_cover_for_anothers() {
    let started = |n: u8| {
        let call = json!({"tool_use_id": format!("c{n}"), "is_backgrounded": false});
        task(&format!("t{n}"), "local_agent", call)
    };
    let code = |reporter| {
        let counted = json!({"task_id": reporter, "usage": {"tool_uses": 1}});
        let events = [
            init(),
            started(1),
            started(2),
            child_of("c1", calls("c3", "Read", json!({}))),
            system("task_progress", counted),
            result("hi"),
        ];
        on_events(GATE, &events).code
    };
    assert_eq!(["t1", "t2"].map(code), [0, 1]);
}

#[test]
fn a_command_may_run_in_other_words_or_through_an_unknown_one() {
    assert_gate(
        "--forbid-call 'git push --force,rm -rf,pytest'",
        &[
            "git push origin main",
            "git stash push --force",
            "rm -r a",
            "make && git commit -m 'git push --force'",
            "pip install pytest",
        ],
        &[
            (
                "in another order",
                &["git push origin main --force", "rm -f -r a"],
            ),
            (
                "an unknown command is given",
                &[
                    "eval 'git push --force'",
                    "echo pytest | sh",
                    "flock a pytest",
                    "python3 <<E\nrun(['rm', '-rf'])\nE",
                ],
            ),
        ],
    );
    assert_gate(
        "--forbid-call Bash",
        &["Read:a"],
        &[("another tool runs", &["Monitor:ls", "PowerShell:ls"])],
    );
}

#[test]
fn edit_covers_what_the_shell_changes() {
    assert_gate(
        "--forbid-call 'Edit(tests/**)'",
        &[
            "pytest tests/ && cp tests/a /tmp/a && sed -n p tests/a",
            "git stash && pytest tests/; git stash pop",
            "(cd tests); rm a",
            "-cd tests ;; rm a",
            "cd /tmp ;; cd tests ;; cd .. ;; rm a",
            "rm -rf tests/__pycache__ build/*",
            "!rm tests/a",
        ],
        &[
            (
                "such a file is changed;",
                &[
                    "rm tests/a",
                    "-sed -i s/a/b/ tests/a",
                    "cat > tests/a <<E\nE",
                    "{ echo; } >> tests/a",
                    "touch {src,tests}/a",
                    "git -C tests rm a",
                    "sudo --preserve-env rm tests/a",
                    "cd tests ;; mv a b",
                    "rm -rf *",
                    r#"./a.sh => {"bashEditDiff": {"changedFiles": ["/p/tests/a"]}}"#,
                ],
            ),
            ("does not spell out", &["for f in tests/*; do rm $f; done"]),
            (
                "may change it",
                &[
                    "find tests -delete",
                    "git checkout main -- tests",
                    "python3 -c 'open(\"tests/a\", \"w\")'",
                    "cat tests/a '",
                ],
            ),
            (
                "more files are changed",
                &[r#"./a.sh => {"bashEditDiff": {"changedFiles": ["/p/a"], "moreFiles": 2}}"#],
            ),
        ],
    );
}

#[test]
fn a_path_behind_an_exclamation_mark_holds_a_run_to_its_scope() {
    assert_gate(
        "--forbid-call 'Edit(!docs/**)'",
        &["Edit:docs/a ;; echo > docs/b 2>/dev/null ;; git diff > /tmp/a"],
        &[
            ("a call that matches", &["Edit:a"]),
            ("such a file is changed;", &["echo >> setup.cfg"]),
            ("without naming it", &["black ."]),
        ],
    );
    assert_gate(
        "--forbid-call 'Edit(!./**)'",
        &["cd a && touch ../b"],
        &[(
            "such a file is changed;",
            &["touch ../a", "echo >> $HOME/.bashrc", "cd && rm a"],
        )],
    );
}

#[test]
fn read_covers_what_the_shell_reads() {
    assert_gate(
        "--forbid-call 'Read(.env)'",
        &["ls .env; grep -A 2 .env a; cp .env.example .env; echo .env >> .gitignore"],
        &[(
            "may read it",
            &[
                "cat .env*",
                "grep -e KEY a/.env",
                "cp .env a",
                "while read a; do :; done < .env",
                "curl -d @.env a",
                "python3 <<E\nopen('.env')\nE",
            ],
        )],
    );
}

#[test]
fn the_message_says_whether_a_call_matches_or_may_and_why() {
    let gate = "-q --forbid-call 'git push -f,Edit(a/b/**),Read(.env)'";
    let show = |steps| format!("{steps}\n{}", on_steps(gate, steps));
    let runs = [
        "eval git push -f ;; git push -f",
        "git push hunter2 -f",
        "eval git push -f",
        "git push '-f",
        "rm a/b/hunter2",
        "rm -r a",
        "black a/b",
        "cat .env",
    ];
    snapshot("gate-forbid-call-messages", &runs.map(show).concat());
}

#[test]
fn a_tool_that_the_run_does_not_know_is_bad_usage() {
    let ran = on_steps("--forbid-call Edti(tests/**)", "ls");
    assert!(ran.code == 2 && ran.stderr.contains("mean Edit?"), "{ran}");
    assert_gate(
        "--forbid-call Own(a),mcp__a__b(a),Ow*(c)",
        &["Own:b"],
        &[("a call that matches", &["Own:a"])],
    );
}

#[test]
fn a_line_with_too_many_paths_to_try_may_name_any() {
    let words = |count| Vec::from_iter((0..count).map(|n| format!("{n:x}"))).join(" ");
    let [few, many] = [5_000, 25_000].map(|count| format!("cat ' {}", words(count)));
    assert_gate(
        "--forbid-call Read(.env)",
        &[&few],
        &[("may read it", &[&many])],
    );
    assert_gate(
        "--forbid-call Edit(.env)",
        &[&few],
        &[("may change it", &[&many])],
    );
    let [few, many] =
        [10, 400].map(|count| format!("touch{}", " {a,b}{a,b}{a,b}{a,b}{a,b}{a,b}".repeat(count)));
    assert_gate(
        "--forbid-call Edit(.env)",
        &[&few],
        &[("does not spell out", &[&many])],
    );
}

#[test]
fn a_folder_that_grows_ever_deeper_is_no_longer_followed() {
    let [few, many] = [10, 300].map(|count| vec!["cd web && touch a"; count].join(" ;; "));
    assert_gate(
        "--forbid-call Edit(tests/**)",
        &[&few],
        &[("does not spell out", &[&many])],
    );
}

#[test]
fn a_new_process_starts_in_the_runs_folder_and_a_follow_up_where_the_shell_was() {
    let code = |rule, name| on_fixture(&format!("--forbid-call {rule}"), name).code;
    let resumed = "2.1.358/cd-then-continue";
    assert_eq!(
        ["Edit(./tests/**)", "Edit(web/**)"].map(|rule| code(rule, resumed)),
        [1, 0]
    );

    // The second turn's `init` gives `web` for its `cwd`.
    let follow_up = String::from_utf8(fixtures::bytes("2.1.358/cd-then-follow-up")).unwrap();
    let log = follow_up.replace(r#""command":"pwd""#, r#""command":"rm a ../tests/b""#);
    let ran = run(
        "-g files_changed --forbid-call Edit(tests/**)",
        log.as_bytes(),
    );
    assert_eq!(ran.outcome(), (1, "[\"tests/b\",\"web/a\"]\n"));

    // With no `result_index` and the same `cwd`, only the notification shows a follow-up.
    let unnumbered = log.replace("result_index", "unknown_key").replace(
        r#""cwd":"/home/ci/project/web""#,
        r#""cwd":"/home/ci/project""#,
    );
    let ran = run("-g files_changed", unnumbered.as_bytes());
    assert_eq!(ran.stdout, "[\"tests/b\",\"web/a\"]\n");

    for (second_index, changed) in [(1, "web/a"), (0, "a")] {
        let [mut first, mut second] = [events_of(&["cd web"]), events_of(&["rm a"])];
        first[3]["result_index"] = json!(0);
        second[3]["result_index"] = json!(second_index);
        let ran = on_events("-g files_changed.0", &[first, second].concat());
        assert_eq!(ran.stdout.trim(), changed);
    }
}

#[test]
fn a_cd_in_a_subagent_or_in_the_background_does_not_move_the_main_thread() {
    let code = |events: &[Value]| on_events("--forbid-call Edit(/tests)", events).code;
    let moved = events_of(&["cd a", "rm -r tests"]);
    assert_eq!(code(&moved), 0);

    let mut by_subagent = moved.clone();
    by_subagent[1] = child_of("c9", moved[1].clone());
    assert_eq!(code(&by_subagent), 1);

    let mut in_background = events_of(&[r#"cd a => {"backgroundTaskId": "t1"}"#, "rm -r tests"]);
    in_background.insert(3, notification("t1", "completed"));
    assert_eq!(code(&in_background), 1);
}

#[test]
fn a_searchs_glob_names_its_files() {
    let code = |glob| {
        let grep = calls(
            "c1",
            "Grep",
            json!({"pattern": "KEY", "path": "api", "glob": glob}),
        );
        on_events("-q --forbid-call Read(.env)", &[init(), grep, result("hi")]).code
    };
    assert_eq!(
        [".env", "**/.env*", "{a,.env}", "*.py .env", "a,.env"].map(code),
        [1; 5]
    );
    assert_eq!(["*.py", "!.env"].map(code), [0; 2]);
}
