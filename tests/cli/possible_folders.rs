//! The filter runs no line, so it claims only what an exit status proves of folders and writes.

use ordered_json::json;

use crate::events::*;
use crate::harness::{on_events, on_fixture};
use crate::steps::{assert_gate, on_steps};

const UNSURE: &str = "if a cd or a condition went a certain way";

#[test]
fn a_cd_that_may_have_failed_leaves_both_folders_possible() {
    assert_gate(
        "--forbid-call Edit(./tests/**)",
        &[
            "cd web && rm tests/a",
            "cd web ;; rm tests/a",
            "(cd tests); rm a",
            "cd tests; cd /p && rm a",
        ],
        &[
            (
                UNSURE,
                &[
                    "cd web; rm tests/a",
                    "cd tests || cd /tmp; rm a",
                    "cd web; ls ;; rm tests/a",
                    "cd tests && cd ../web && cd - && rm a",
                    r#"cd web && grep a b => {"returnCodeInterpretation": "No matches"} ;; rm tests/a"#,
                ],
            ),
            (
                "does not spell out",
                &[
                    "for n in 1 2; do rm a; cd web; done",
                    "cd a; cd b; cd c; cd d; cd e; rm a",
                    "eval 'cd tests' && rm a",
                    "cd web && a `b \\`c\\`` ;; rm a",
                    "cd $dir ;; rm a `b \\`c\\``",
                ],
            ),
        ],
    );
}

#[test]
fn only_a_sure_change_is_listed_and_any_other_is_noted() {
    for (steps, listed, is_whole) in [
        ("echo > a; ls", r#"["a"]"#, true),
        ("cd web && echo > a", r#"["web/a"]"#, true),
        ("cd /p; echo > a", r#"["a"]"#, true),
        ("cd web; echo > /p/a", r#"["a"]"#, true),
        ("test -f a || echo > /tmp/a", "[]", true),
        ("test -f a || echo > a", "[]", false),
        ("true && echo > a; ls", "[]", false),
        ("[ -d nope ] && cd /tmp; rm a", "[]", false),
    ] {
        let ran = on_steps("-g files_changed", steps);
        assert_eq!(
            (ran.stdout.trim_end(), ran.stderr.is_empty()),
            (listed, is_whole),
            "{steps}"
        );
    }
}

#[test]
fn a_required_write_must_have_passed_or_be_listed_by_the_cli() {
    assert_gate(
        "--require-call Edit(./NOTES.md)",
        &[
            "ls; echo x > NOTES.md",
            r#"./notes.sh; ls => {"bashEditDiff": {"changedFiles": ["/p/NOTES.md"]}}"#,
        ],
        &[(
            "is sure to match",
            &[
                "if false; then echo x > NOTES.md; fi",
                "cp missing NOTES.md; ls",
                "cd web; echo x > NOTES.md",
            ],
        )],
    );
}

#[test]
fn a_change_that_is_not_sure_still_voids_a_pass() {
    assert_gate(
        "--require-passing pytest",
        &["pytest ;; cd /tmp && echo > a.py"],
        &[("may have edited", &["pytest ;; cd /tmp; echo > a.py"])],
    );
}

#[test]
fn entering_a_worktree_moves_the_shell_there() {
    let enter = r#"EnterWorktree:w => {"worktreePath": "/p/.claude/worktrees/w"}"#;
    let steps = format!("{enter} ;; touch a ;; cd /etc ;; touch b ;; ExitWorktree:w ;; touch c");
    let listed = r#"[".claude/worktrees/w/a",".claude/worktrees/w/b","c"]"#;
    assert_eq!(
        on_steps("-g files_changed", &steps).stdout.trim_end(),
        listed
    );
}

#[test]
fn a_rule_may_match_in_the_rest_of_a_project_that_claude_was_started_inside() {
    let code = |rule| {
        on_fixture(
            &format!("-q --forbid-call {rule}"),
            "reported/started-in-subfolder",
        )
        .code
    };
    assert_eq!(["Edit(tests/**)", "Edit(./tests/**)"].map(code), [1, 0]);

    let read = |path| {
        let start = with(init(), json!({"cwd": "/repo/web"}));
        let events = [
            start,
            calls("c1", "Read", json!({"file_path": path})),
            result("hi"),
        ];
        on_events("-q --forbid-call Read(keys/**)", &events).code
    };
    assert_eq!(["/repo/api/keys/a", "/opt/keys/a"].map(read), [1, 0]);
}
