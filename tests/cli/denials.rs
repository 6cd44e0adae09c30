//! `--denials`, the advice on denials, and the rules that accept them.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{on_events, on_fixture, snapshot_cases};
use crate::steps::assert_gate;

#[test]
fn rows_and_advice() {
    let names = [
        "plain",
        "2.1.358/denied-commands",
        "2.1.358/denied-kinds",
        "2.1.358/denied-ask-rule",
        "2.1.358/denied-dont-ask",
        "2.1.358/skill-denied",
        "2.1.358/skill-call-shell-denied",
        "2.1.358/skill-call-shell-fails",
        "2.1.358/hook-denial-between-prompts",
        "2.1.358/hook-crashes-call-runs",
        "2.1.358/tool-id-reused",
        "2.1.358/rewritten-command-denied",
        "2.1.358/rewritten-command-allowed",
        "denied-by-hook",
        "denied-in-fork",
        "denied-json.json",
        "fork-deny-rule",
        "2.1.234/denied-by-path-rule",
    ];
    snapshot_cases("denials", &names.map(|name| (name, "--denials")));
}

#[test]
fn no_other_output_shows_a_calls_input() {
    for args in [
        "--json --require-no-denials",
        "-s -v --progress always",
        "--text --fail-on denied",
    ] {
        let ran = on_fixture(args, "2.1.358/denied-commands").to_string();
        assert!(
            !["make test", "git push", "notes.md", "hunter2"]
                .iter()
                .any(|input| ran.contains(input)),
            "{ran}"
        );
    }
}

#[test]
fn a_denial_that_only_the_result_lists_keeps_its_place_and_reason_in_a_long_run() {
    let listed =
        json!([{"tool_use_id": "c1", "tool_name": "Bash", "tool_input": {"command": "a\tb"}}]);
    let mut events = vec![
        init(),
        calls("c1", "Bash", json!({})),
        tool_result("c1", true, "It needs approval"),
    ];
    events.push(system(
        "permission_denied",
        json!({"tool_use_id": "c2", "tool_name": "Write"}),
    ));
    events.extend((0..300).map(|n| calls(&format!("later{n}"), "Read", json!({}))));
    events.push(with(result("hi"), json!({"permission_denials": listed})));
    assert_eq!(
        on_events("--denials", &events).stdout,
        "Bash\ta\\tb\tIt needs approval\tapproval\ts1\tnull\nWrite\tnull\tnull\tnull\ts1\tnull\n"
    );
}

#[test]
fn an_error_that_only_looks_like_a_denial_is_not_counted() {
    let events = [
        init(),
        tool_result("c1", true, "The merge requires approval"),
        result("hi"),
    ];
    assert_eq!(
        on_events("--denials --require-no-denials", &events).outcome(),
        (0, "")
    );
}

#[test]
fn a_rule_must_match_the_tool_and_the_whole_target() {
    for (rule, tool, target, accepted) in [
        ("bash(git push *)", "Bash", "git push origin", true),
        ("Bash(git push *)", "Bash", "git push", true),
        ("Bash(git push:*)", "Bash", "git push -f\nls", false),
        ("Bash(git push:*)", "Bash", "git pushy", false),
        ("Bash(git push)", "Bash", "git push origin", false),
        ("Bash(push *)", "Bash", "git push origin", false),
        ("Bash(GIT *)", "Bash", "git push", false),
        ("Bash(l?)", "Bash", "ls", false),
        ("Read,Bash(f(a, b) *.md)", "Bash", "f(a, b) x/y.md", true),
        ("Write(*)", "Bash", "ls", false),
        ("Task(Fork)", "Agent", "fork", true),
        ("Agent(Plan)", "Agent", "fork", false),
        ("mcp__tickets", "mcp__tickets__add", "", true),
        ("MCP__Tickets__*", "mcp__tickets__add", "", true),
        ("mcp__ticket", "mcp__tickets__add", "", false),
        ("mcp__tickets__list", "mcp__tickets__add", "", false),
        ("mcp__*", "mcp__tickets__add", "", true),
    ] {
        let input = json!({if tool == "Agent" { "subagent_type" } else { "command" }: target});
        let listed = json!([{"tool_use_id": "c1", "tool_name": tool, "tool_input": input}]);
        let events = [with(result("hi"), json!({"permission_denials": listed}))];
        let ran = on_events(
            &format!("--require-no-denials --allow-denied '{rule}'"),
            &events,
        );
        assert_eq!(ran.code, i32::from(!accepted), "{rule} for {tool} {target}");
    }
}

#[test]
fn a_rule_excuses_only_what_was_really_denied() {
    for (name, rule, code) in [
        ("2.1.358/rewritten-command-denied", "make test", 1),
        ("2.1.358/rewritten-command-denied", "make deploy", 0),
        ("2.1.358/tool-id-reused", "make lint", 1),
        ("2.1.358/tool-id-reused", "make *", 0),
    ] {
        let args = format!("--require-no-denials --allow-denied 'Bash({rule})'");
        assert_eq!(on_fixture(&args, name).code, code, "{name}: {rule}");
    }
}

fn runs(command: &str) -> Value {
    calls("c1", "Bash", json!({"command": command}))
}

fn listing(commands: &[&str]) -> Value {
    let entry = |command| json!({"tool_use_id": "c1", "tool_name": "Bash", "tool_input": {"command": command}});
    let list: Vec<_> = commands.iter().map(entry).collect();
    with(result("hi"), json!({"permission_denials": list}))
}

#[test]
fn calls_that_share_an_id_are_told_apart_and_none_counts_twice() {
    let no = || rejected("c1", "no");
    let event = system(
        "permission_denied",
        json!({"tool_use_id": "c1", "tool_name": "Bash"}),
    );
    for (events, targets) in [
        (
            vec![runs("a"), no(), runs("a"), no(), listing(&["a"])],
            "a a",
        ),
        (vec![runs("a"), no(), runs("b"), listing(&["a"])], "a"),
        (
            vec![runs("a"), no(), runs("b"), no(), listing(&["b"])],
            "a b",
        ),
        (
            vec![
                runs("a"),
                no(),
                runs("b"),
                no(),
                listing(&["a"]),
                listing(&["b"]),
            ],
            "a b",
        ),
        (
            vec![
                runs("a"),
                no(),
                listing(&[]),
                runs("b"),
                no(),
                listing(&["rewritten"]),
            ],
            "a rewritten",
        ),
        (
            vec![runs("a"), no(), runs("b"), no(), listing(&["rewritten"])],
            "rewritten b",
        ),
        (vec![runs("a"), no(), listing(&["a"]), listing(&["a"])], "a"),
        (vec![listing(&["a", "b"])], "a b"),
        // A forked skill's call is replayed after its denial.
        (vec![event, runs("a"), no(), listing(&[])], "a"),
    ] {
        let rows = on_events("--denials", &events).stdout;
        let found: Vec<_> = rows
            .lines()
            .map(|row| row.split('\t').nth(1).unwrap())
            .collect();
        assert_eq!(found.join(" "), targets, "{events:?}");
    }
}

#[test]
fn a_mark_of_denial_counts_only_for_its_own_call() {
    let mut of_another = rejected("c1", "no");
    of_another["tool_result_meta"][0]["id"] = json!("c2");
    let denials = |error| on_events("-g denials", &[init(), error, result("hi")]).stdout;
    assert_eq!(
        [rejected("c1", "no"), of_another].map(denials),
        ["1\n", "0\n"]
    );
}

#[test]
fn a_hooks_reason_for_refusing_a_subagent_stays_out_of_the_report() {
    let ran = on_fixture("--json", "2.1.358/hook-quotes-agent-prompt").to_string();
    assert!(
        ran.contains("subagent-refused") && !ran.contains("hunter2"),
        "{ran}"
    );

    let list = json!([{"tool_use_id": "c1", "tool_name": "Task"}]);
    let unmarked = [
        asks_for("c1", "Plan"),
        tool_result("c1", true, "Not with hunter2."),
        with(result("hi"), json!({"permission_denials": list})),
    ];
    let ran = on_events("--json", &unmarked).to_string();
    assert!(
        ran.contains("subagent-refused") && !ran.contains("hunter2"),
        "{ran}"
    );
}

#[test]
fn the_advice_fits_what_stood_in_the_way() {
    let mut by_hook = rejected("c1", "That requires approval by the team.");
    by_hook["tool_result_meta"][0]["permission_decision"]["source"] = json!("hook");
    let in_skill = "Shell command permission check failed for pattern \"!`rm a`\": \
        Permission to use Bash with command rm a has been denied.";
    for (error, advice) in [
        (by_hook, "a hook stopped"),
        (
            tool_result("c1", true, in_skill),
            "a permission rule stopped",
        ),
    ] {
        let ran = on_events("", &[init(), error, result("hi")]);
        assert!(ran.stderr.contains(advice), "{ran}");
    }
}

#[test]
fn a_killed_runs_denials_are_known_by_their_words() {
    for words in [
        "Claude requested permissions to write to a, but you haven't granted it yet.",
        "Permission to use Bash has been denied.",
        "This command requires approval",
        "This Bash command contains multiple operations. One requires approval",
        "PreToolUse:Bash hook error: no",
    ] {
        let rows = |text| {
            on_events(
                "--denials",
                &[init(), runs("a"), tool_result("c1", true, text)],
            )
            .stdout
        };
        assert!(
            rows(words).starts_with(&format!("Bash\ta\t{words}\t")),
            "{words}"
        );
        assert_eq!(rows(&format!("Exit code 1\n{words}")), "");
    }
}

#[test]
fn calls_that_are_made_together_under_one_id_are_told_apart_by_their_tools() {
    let denied = |tool| {
        system(
            "permission_denied",
            json!({"tool_use_id": "c1", "tool_name": tool}),
        )
    };
    let events = [
        calls("c1", "Write", json!({"file_path": "a"})),
        runs("b"),
        denied("Write"),
        rejected("c1", "one"),
        denied("Bash"),
        rejected("c1", "two"),
    ];
    assert_eq!(
        on_events("--denials", &events).stdout,
        "Write\ta\tone\tnull\ts1\tnull\nBash\tb\ttwo\tnull\ts1\tnull\n"
    );
}

#[test]
fn a_subagents_call_with_the_same_id_does_not_take_the_main_threads_denial() {
    let events = [runs("a"), child_of("c0", runs("b")), rejected("c1", "no")];
    assert_eq!(
        on_events("--denials", &events).stdout,
        "Bash\ta\tno\tnull\ts1\tnull\n"
    );
}

#[test]
fn a_call_is_remembered_until_its_own_thread_has_moved_on_and_for_longer_if_it_failed() {
    let later = |message: usize, n: usize| {
        let call = calls(&format!("later{n}"), "Read", json!({}));
        in_message(&format!("m{message}"), call)
    };
    let in_same_message = Vec::from_iter((0..99).map(|n| later(0, n)));
    let by_subagent = Vec::from_iter((1..99).map(|n| child_of("c0", later(n, n))));
    let in_later_messages = Vec::from_iter((1..99).map(|n| later(n, n)));
    let denied = vec![rejected("c1", "no")];
    let failed = vec![tool_result("c1", true, "no")];
    for parts in [
        vec![in_same_message, denied.clone()],
        vec![by_subagent, denied.clone()],
        vec![in_later_messages[..7].to_vec(), denied],
        vec![failed, in_later_messages, vec![listing(&["a"])]],
    ] {
        let events = [vec![in_message("m0", runs("a"))], parts.concat()].concat();
        assert_eq!(
            on_events("--denials", &events).stdout,
            "Bash\ta\tno\tnull\ts1\tnull\n"
        );
    }
}

#[test]
fn a_command_of_any_length_is_listed_whole() {
    let command = "x".repeat(3 << 20);
    let rows = on_events("--denials", &[runs(&command), rejected("c1", "no")]).stdout;
    assert!(rows == format!("Bash\t{command}\tno\tnull\ts1\tnull\n"));
}

#[test]
fn a_denied_redirection_is_accepted_only_with_a_rule_for_its_file() {
    let gate = |rules| format!("--require-no-denials --allow-denied {rules}");
    let writes = [
        "!cat > src/a.py",
        "!cat > src/a.py <<'E'\nx\nE",
        "!cd src && cat >> a.py",
    ];
    assert_gate(
        &gate("cat"),
        &["!cat a 2>/dev/null > /tmp/a"],
        &[("were denied", &writes)],
    );
    assert_gate(
        &gate("cat,Edit(src/**)"),
        &writes,
        &[("were denied", &["!cat > a.py", "!cat > $a"])],
    );
    assert_gate(&gate("Bash"), &writes, &[]);
}
