//! `--require-passing`.

use ordered_json::{Value, json};

use crate::events::*;
use crate::fixtures;
use crate::harness::{on_events, on_fixture, run, snapshot, snapshot_cases};
use crate::steps::{assert_gate, events_of, on_steps};

const GATE: &str = "-q --require-passing pytest";

#[test]
fn recordings() {
    let names = [
        "2.1.358/fail-fix-pass",
        "2.1.358/miss-uv",
        "2.1.358/subagent-passes",
        "2.1.358/background-passes",
        "2.1.358/pass-kill-resume",
        "2.1.358/pass-then-denied-variant",
        "2.1.358/version-only",
        "2.1.358/mention-commit",
        "2.1.358/pass-then-edit",
        "2.1.358/pipe-tail",
        "2.1.358/pipefail-tail",
        "2.1.358/real-output-pipe-tail",
        "2.1.358/and-grep",
        "2.1.358/background-pipefail-grep",
        "2.1.358/hook-rewrites-away",
        "2.1.358/subset-after-failure",
        "2.1.358/background-ends-later",
        "2.1.358/monitor-fails",
        "2.1.358/nested-subagent-fails",
        "reported/old-background-command",
        "plain-json.json",
    ];
    snapshot_cases("gate-require-passing", &names.map(|name| (name, GATE)));
}

#[test]
fn the_whole_check_must_pass() {
    assert_gate(
        GATE,
        &[
            "cd api && CI=1 uv run pytest -xq --tb short -n 4 .",
            "set -o pipefail; pytest 2>&1 | tee out.txt | tail",
            "PowerShell:pytest -q",
            "pytest ;; pytest | tail ;; !pytest ;; -pytest --collect-only",
        ],
        &[
            (
                "only a part",
                &[
                    "pytest tests/a.py",
                    "pytest --ignore=a.py",
                    "ls | xargs -r pytest",
                ],
            ),
            (
                "has not passed since",
                &["-pytest ;; pytest -h", r#"pytest => {"interrupted": true}"#],
            ),
            ("never ran", &["uv run --with pytest ruff check"]),
            (
                "hid its exit status",
                &[
                    "[ -f a ] && exit; pytest",
                    "cd a && set -o pipefail; pytest | tail",
                ],
            ),
        ],
    );
    assert_gate(
        "--require-passing 'pytest *'",
        &["pytest -k a"],
        &[("never ran", &["uv run --with pytest a"])],
    );
    assert_gate(
        "--require-passing 'go test ./...'",
        &["go test -v ./..."],
        &[("never ran", &["go test"])],
    );
    assert_gate(
        "--require-passing 'pytest tests/'",
        &["pytest tests"],
        &[("never ran", &["pytest tests/a"])],
    );
    assert_gate(
        "--require-passing 'npm test'",
        &["npm run test -- --run", "npm t", "npm.cmd --prefix a test"],
        &[
            ("never ran", &["npm test -v", "npm test -- -v"]),
            ("only a part", &["npm -w a test"]),
        ],
    );
}

#[test]
fn an_option_means_something_only_to_its_own_program() {
    let (part, never) = ("only a part", "never ran");
    for (rule, whole, other, reason) in [
        ("pytest", "pytest -x", "pytest -x a.py", part),
        (
            "./gradlew build test",
            "gradle test clean build",
            "./gradlew build -x test",
            never,
        ),
        (
            "mvn test *",
            "./mvnw -B test -pl a",
            "mvn test -DskipTests",
            never,
        ),
        (
            "pytest",
            "pytest --cov-fail-under=90",
            "pytest --cov-fail-under=0",
            part,
        ),
        ("pest", "php vendor/bin/pest", "php tests/pest", never),
        (
            "behat",
            "php vendor/bin/behat",
            "php -r a vendor/bin/behat",
            never,
        ),
        (
            "gradle test",
            "bash ./gradlew test",
            "bash -n ./gradlew test",
            never,
        ),
        ("ctest", "ctest -V", "ctest -N", never),
        ("./check.sh", "./check.sh --quiet", "./check.sh -q", part),
        (
            "./check.sh *",
            "./check.sh --version 2",
            "./check.sh --version",
            never,
        ),
        (
            "python -m pytest",
            "uv run python3.12 -u -m pytest",
            "pytest",
            never,
        ),
        (
            "python a.py *",
            "python3 a.py b",
            "python a.py --help",
            never,
        ),
        (
            "pytest",
            "PYTEST_ADDOPTS=-q pytest",
            "PYTEST_ADDOPTS='-k a' pytest",
            part,
        ),
        (
            "pytest",
            "export A='-k a'; pytest",
            "export PYTEST_ADDOPTS=--lf; pytest",
            part,
        ),
        (
            "pytest",
            "sh -c pytest",
            "PYTEST_ADDOPTS=--lf sh -c pytest",
            part,
        ),
        (
            "pytest",
            "uv run --frozen pytest",
            "uv run --new pytest",
            never,
        ),
    ] {
        assert_gate(
            &format!("--require-passing '{rule}'"),
            &[whole],
            &[(reason, &[other])],
        );
    }
}

#[test]
fn a_later_run_of_tests_voids_no_pass_unless_it_rewrites_or_fails() {
    assert_gate(
        "--require-passing 'pytest tests,ruff check *'",
        &[
            "ruff check ;; pytest tests ;; pytest -k a | tee a.txt ;; cargo test",
            "ruff check ;; -pytest ;; pytest tests",
        ],
        &[
            (
                "may have edited",
                &[
                    "ruff check ;; pytest tests ;; pytest --new",
                    "pytest tests ;; ruff check --fix",
                ],
            ),
            (
                "a file was edited",
                &["ruff check ;; pytest tests && echo | tee a.py"],
            ),
            (
                "another run of tests",
                &[
                    "ruff check ;; pytest tests ;; -pytest",
                    "ruff check ;; pytest tests ;; -pytest tests/a.py",
                    "ruff check ;; pytest tests ;; -pytest docs",
                ],
            ),
        ],
    );
}

#[test]
fn a_pass_clears_a_failure_only_in_its_own_folder_or_below() {
    assert_gate(
        "--require-passing 'npm test'",
        &[
            "-cd api && npm test ;; npm test",
            "-npm --prefix api test ;; cd api && npm test",
        ],
        &[(
            "only a narrower",
            &[
                "-cd api && npm test ;; cd web && npm test",
                "-npm test ;; cd web && npm test",
            ],
        )],
    );
}

#[test]
fn a_failure_is_compared_with_only_so_many_passes() {
    let steps = |passes| {
        let others = (0..passes).map(|n| format!("pytest {n}.py"));
        format!(
            "-pytest a.py ;; pytest ;; {}",
            Vec::from_iter(others).join(" ;; ")
        )
    };
    assert_gate(
        "--require-passing 'pytest *'",
        &[&steps(63)],
        &[("only a narrower", &[&steps(64)])],
    );
}

#[test]
fn nothing_may_have_changed_the_code_since() {
    assert_gate(
        GATE,
        &[
            "-pytest ;; sed -i s/a/b/ a.py && pytest",
            "pytest ;; -Edit:a.py ;; !Edit:a.py ;; !rm a.py ;; Edit:NOTES.md ;; Write:/tmp/a",
            "pytest ;; git add -A && git commit -m \"$(cat <<'E'\nrm `a`\nE\n)\" && git push",
            "pytest ;; pytest tests/a.py > out.txt ;; rm -r .pytest_cache",
            r#"pytest => {"bashEditDiff": {"changedFiles": ["/p/a.snap"]}}"#,
        ],
        &[
            (
                "a file was edited",
                &[
                    "pytest ;; Edit:package.json",
                    "pytest ;; ?Edit:a.py",
                    "pytest && sed -i s/a/b/ a.py",
                    "pytest ;; -cat > a.py",
                    r#"pytest ;; git commit => {"bashEditDiff": {"changedFiles": ["/p/a.py"]}}"#,
                ],
            ),
            (
                "may have edited",
                &[
                    "pytest ;; git reset --hard",
                    "pytest ;; rm $x",
                    "pytest ;; ls '",
                    "pytest ;; mcp__files__write:a.md",
                    r#"pytest ;; git commit => {"bashEditDiff": {"changedFiles": [], "moreFiles": 1}}"#,
                ],
            ),
            ("only a part", &["pytest ;; pytest --snapshot-update"]),
        ],
    );
}

#[test]
fn other_checks_and_what_allow_after_names_are_excused() {
    assert_gate(
        "--require-passing 'pytest,make lint' --allow-after 'Edit(prd.json),npm run lint,mcp__gh'",
        &[
            "pytest ;; make lint ;; Write:prd.json ;; jq . a > /tmp/a && mv /tmp/a prd.json",
            "make lint && pytest ;; npm run lint | tail ;; mcp__gh__comment:a",
        ],
        &[
            (
                "may have edited",
                &[
                    "make lint && pytest ;; make lint fix",
                    "make lint && pytest ;; npm run lint && npm run format",
                ],
            ),
            (
                "a file was edited",
                &["make lint && pytest ;; touch prd.json a.py"],
            ),
        ],
    );
    assert_eq!(on_steps("--allow-after ls", "ls").code, 2);
}

#[test]
fn a_failure_stands_until_a_change_or_a_pass_that_is_no_narrower() {
    assert_gate(
        "--require-passing 'cargo test *'",
        &[
            "-cargo test a b ;; cargo test -q b",
            "-cargo test --all ;; Edit:a.rs ;; cargo test",
        ],
        &[
            (
                "only a narrower",
                &[
                    "-cargo test a ;; -cargo test b ;; cargo test b",
                    "-cargo test ;; cargo test a",
                    "-cargo test --all ;; ./a.sh ;; cargo test",
                ],
            ),
            (
                "has not passed since",
                &[
                    "cargo test ;; ?cargo test",
                    "-cargo test ;; cargo test | tail",
                ],
            ),
        ],
    );
}

#[test]
fn the_first_of_many_failures_is_not_forgotten() {
    let runs = |end| Vec::from_iter((0..50).map(|n| format!("{end}pytest {n}.py")));
    let steps = [&runs("-")[..], &runs("")[1..]].concat().join(" ;; ");
    let then_whole = format!("{steps} ;; pytest");
    assert_gate(
        "--require-passing 'pytest *'",
        &[&then_whole],
        &[("only a narrower", &[&steps])],
    );
}

#[test]
fn each_check_has_its_own_verdict() {
    let ran = on_steps("--require-passing a,b,c", "c ;; rm x ;; -b ;; a");
    let errors = Vec::from_iter(ran.stderr.lines());
    assert_eq!(errors.len(), 2, "{ran}");
    assert!(errors[0].contains("b failed (row 3)"), "{ran}");
    assert!(errors[1].contains("(row 2) after c"), "{ran}");
}

#[test]
fn each_way_to_fail_names_its_row_and_its_remedy_and_no_target() {
    let show = |steps| format!("{steps}\n{}", on_steps(GATE, steps));
    let runs = [
        "ls",
        "ls ;; pytest 'hunter2",
        "ls ;; -pytest hunter2",
        "-pytest ;; pytest hunter2",
        "pytest hunter2",
        "pytest; hunter2",
        "pytest hunter2 | tail",
        "pytest ;; ls ;; rm hunter2 ;; rm b",
        "pytest ;; hunter2",
    ];
    snapshot("gate-require-passing-messages", &runs.map(show).concat());
}

#[test]
fn slow_lines_change_nothing_about_a_later_one() {
    let slow = [
        "${x:-`a ".repeat(40),
        "$(case x in y) ".repeat(500),
        "{a,".repeat(10_000),
    ];
    let steps = format!(
        "{} ;; pytest && a=$(ls `ls`)",
        [&slow[..], &slow].concat().join(" ;; ")
    );
    for more in ["", "--progress always"] {
        assert_eq!(on_steps(&format!("{GATE} {more}"), &steps).code, 0);
    }
}

#[test]
fn a_forgiven_end_hides_a_status_only_where_the_result_has_no_details() {
    let mut events = events_of(&["pytest && git diff"]);
    assert_eq!(on_events(GATE, &events).code, 0);
    events[2]["tool_use_result"] = json!("no object");
    assert_eq!(on_events(GATE, &events).code, 1);
}

#[test]
fn a_run_in_the_background_may_pass_in_a_later_turn() {
    let mut events = events_of(&["pytest"]);
    events.insert(2, task("t1", "local_bash", json!({"tool_use_id": "c0"})));
    assert_eq!(
        on_events(&format!("{GATE} --ignore task-unfinished"), &events).code,
        1
    );
    events.extend([notification("t1", "completed"), init(), result("hi")]);
    assert_eq!(on_events(GATE, &events).code, 0);
}

#[test]
fn a_rule_may_name_a_no_run_option_or_have_alternatives() {
    let events = events_of(&["cargo publish --dry-run"]);
    let code = |rule| on_events(&format!("--require-passing '{rule}'"), &events).code;
    let rules = [
        "cargo publish",
        "cargo publish --dry-run",
        "make or Bash(cargo *--dry-run)",
        "make,cargo publish --dry-run",
    ];
    assert_eq!(rules.map(code), [1, 0, 0, 1]);
}

#[test]
fn only_the_last_session_counts_but_a_gap_in_any_fails() {
    let [passes, nested] = ["2.1.358/fail-fix-pass", "2.1.358/nested-subagent-fails"];
    assert_eq!(run(GATE, &fixtures::log(&[nested, passes])).code, 0);
    assert_eq!(run(GATE, &fixtures::log(&[passes, "plain"])).code, 1);
    let damaged = [&b"{\"type\":\"assistant\",\n"[..], &fixtures::bytes(passes)].concat();
    assert_eq!(run(GATE, &damaged).code, 1);
}

#[test]
fn the_trace_shows_the_output_behind_a_hidden_status_only_for_this_gate() {
    let shows = |args| {
        on_fixture(args, "2.1.358/pipe-tail")
            .stderr
            .contains("1 failed, 2 passed")
    };
    let options = [
        "--trace --require-passing pytest",
        "--trace --require-passing make",
        "--trace",
        GATE,
    ];
    assert_eq!(options.map(shows), [true, false, false, false]);
}

#[test]
fn a_background_call_changes_files_until_its_task_ends() {
    let judge = |line: &str, ends_after: Option<usize>| {
        let launched = format!(r#"{line} => {{"backgroundTaskId": "t1"}}"#);
        let mut events = events_of(&[&launched, "pytest"]);
        if let Some(calls) = ends_after {
            events.insert(1 + 2 * calls, notification("t1", "completed"));
        }
        on_events(GATE, &events)
    };
    for line in ["sed -i s/a/b/ a.py", "./watch.sh"] {
        assert_eq!(judge(line, Some(1)).code, 0);
        for ran in [judge(line, Some(2)), judge(line, None)] {
            assert!(
                ran.code == 1 && ran.stderr.contains("(row 1) in the background"),
                "{ran}"
            );
        }
    }
    assert_eq!(judge("sleep 60", None).code, 0);

    let mut own_line = events_of(&[r#"touch a.py && pytest => {"backgroundTaskId": "t1"}"#]);
    own_line.insert(3, notification("t1", "completed"));
    assert_eq!(on_events(GATE, &own_line).code, 0);
}

#[test]
fn a_pass_in_a_subagents_worktree_does_not_count() {
    let gate = "-q --require-passing 'make test'";
    let ran = on_fixture(gate, "2.1.358/tests-in-agent-worktree");
    assert!(ran.code == 1 && ran.stderr.contains("own copy"), "{ran}");

    let nested = |outer: Value| {
        let events = [
            init(),
            calls("c1", "Agent", outer),
            child_of("c1", asks_for("c2", "tester")),
            child_of("c2", calls("c3", "Bash", json!({"command": "make test"}))),
            child_of("c2", tool_result("c3", false, "")),
            result("hi"),
        ];
        on_events(gate, &events).code
    };
    assert_eq!(
        [json!({}), json!({"isolation": "worktree"})].map(nested),
        [0, 1]
    );
}
