//! What a rule matches, as `--forbid-call` and `--allow-denied` show it.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{on_events, on_fixture, snapshot_cases};

/// Whether `rule` forbids this call, in a run in `/p`.
fn forbids(rule: &str, tool: &str, input: Value) -> bool {
    let events = [
        with(init(), json!({"cwd": "/p"})),
        calls("c1", tool, input),
        tool_result("c1", false, ""),
        result("hi"),
    ];
    let ran = on_events(&format!("-q --forbid-call '{rule}'"), &events);
    assert!(ran.code <= 1, "{ran}");
    ran.code == 1
}

#[test]
fn a_command_is_found_however_it_is_run_and_a_mention_is_not() {
    for (rule, line, expected) in [
        ("git push", "git add -A && git push -u origin HEAD", true),
        (
            "git push",
            "A=1 /usr/bin/git  -C lib \"push\" 2>&1 | tail",
            true,
        ),
        (
            "git push",
            "for r in a b; do sudo -u ci git push $r; done",
            true,
        ),
        ("git push", "out=$(bash -lc \"git push\")", true),
        ("git push", "bash -c $'cd a\\ngit push'", true),
        ("git  push:*", "cd a; git push", true),
        (
            "git commit -m \"a b\"",
            "cd a; git commit -m 'a b' -q",
            true,
        ),
        ("HUSKY=0 git commit", "cd a; HUSKY=0 git commit", true),
        ("HUSKY=0 git commit", "git commit", false),
        ("rm", "ls | xargs -n 1 rm", true),
        (
            "Bash(git *--no-verify*)",
            "cd a; git commit --no-verify",
            true,
        ),
        ("git push", "git pushd; git stash push", false),
        ("git push", "grep -rn \"git push\" docs # git push", false),
        (
            "git push",
            "git commit -m \"$(cat <<'E'\nDon't\ngit push\nE\n)\"",
            false,
        ),
    ] {
        assert_eq!(
            forbids(rule, "Bash", json!({"command": line})),
            expected,
            "{rule} on {line}"
        );
    }
}

#[test]
fn where_a_line_cannot_be_read_a_mention_is_forbidden_too() {
    for (tool, line, expected) in [
        ("Monitor", "ls; git push", true),
        ("Bash", "ls; GIT  Push \"unclosed", true),
        ("Bash", "ls \"unclosed", false),
        ("PowerShell", "& Git Push origin", true),
        ("PowerShell", "git status", false),
        ("mcp__ci__run", "git push", false),
    ] {
        assert_eq!(
            forbids("git push", tool, json!({"command": line})),
            expected,
            "{tool} {line}"
        );
    }
}

#[test]
fn a_hostile_line_neither_hangs_the_filter_nor_passes() {
    // The quoted parentheses hide the depth from anything but a parser.
    for opening in [
        "echo $(".repeat(3000),
        "( ".repeat(50_000),
        "sudo -x env -y ".repeat(8000),
        "true&&".repeat(20_000),
        "true && ".repeat(200_000),
        "${a:-".repeat(25_000),
        format!("[[ {}", "! ".repeat(60_000)),
        format!("[[ {}", r"( \) -a ".repeat(15_000)),
        r"`$(\)".repeat(100),
    ] {
        let line = json!({"command": format!("ls; {opening}git push")});
        assert!(forbids("git push", "Bash", line), "{}", &opening[..20]);
    }
}

#[test]
fn a_path_rule_covers_its_family_of_tools() {
    let file = |path: &str| json!({"file_path": path});
    let search = |path: &str| json!({"pattern": ".env", "path": path});
    for (rule, tool, input, expected) in [
        ("Edit(tests/**)", "Write", file("/p/api/tests/a.py"), true),
        (
            "Edit(tests/**)",
            "NotebookEdit",
            json!({"notebook_path": "tests/a"}),
            true,
        ),
        ("Edit(tests/**)", "Edit", file("/opt/tests/a.py"), false),
        ("Edit(tests/**)", "Read", file("/p/tests/a.py"), false),
        ("Edit(/p/a.py)", "Write", file("/p/a.py"), true),
        ("Write(tests/**)", "Edit", file("/p/tests/a.py"), true),
        ("Edit", "Write", file("/p/a.py"), true),
        ("Edit", "Write", file("/tmp/a"), false),
        ("Write", "Edit", file("/p/a.py"), false),
        ("Read(./.env)", "Read", file("/p/.env"), true),
        ("Read(.env)", "Grep", search("/p/.env"), true),
        ("Read(.env)", "Grep", search("/p/src"), false),
        ("Read(~/.ssh/**)", "Glob", search("/root/.ssh"), true),
    ] {
        assert_eq!(
            forbids(rule, tool, input.clone()),
            expected,
            "{rule} on {tool} {input}"
        );
    }
}

#[test]
fn other_tools_match_by_host_name_or_argument() {
    let url = |url: &str| json!({"url": url});
    let issue = json!({"key": "SHOP-412", "full": true});
    for (rule, tool, input, expected) in [
        (
            "WebFetch(domain:*.a.test)",
            "WebFetch",
            url("https://API.a.test:1/x"),
            true,
        ),
        (
            "WebFetch(domain:*.a.test)",
            "WebFetch",
            url("https://b.test/x.a.test"),
            false,
        ),
        (
            "WebFetch(domain:a.*.)",
            "WebFetch",
            url("https://a.test/"),
            true,
        ),
        (
            "WebFetch(domain:a.*)",
            "WebFetch",
            url("https://a.b.test/"),
            false,
        ),
        (
            "Skill( verify )",
            "Skill",
            json!({"skill": "/kit:verify"}),
            true,
        ),
        (
            "Agent(model: opus)",
            "Agent",
            json!({"model": "opus"}),
            true,
        ),
        (
            "Skill(tools:*)",
            "Skill",
            json!({"skill": "tools:review"}),
            true,
        ),
        (
            "Skill(tools:*)",
            "Skill",
            json!({"skill": "toolsmith"}),
            false,
        ),
        (
            "Agent(model:opus)",
            "Task",
            json!({"subagent_type": "Plan", "model": "opus"}),
            true,
        ),
        (
            "Agent(opus)",
            "Task",
            json!({"subagent_type": "Plan", "model": "opus"}),
            false,
        ),
        (
            "Bash(timeout:5*)",
            "Bash",
            json!({"command": "make", "timeout": 50}),
            true,
        ),
        (
            "Bash(timeout:*)",
            "Bash",
            json!({"command": "make", "timeout": 50}),
            false,
        ),
        ("mcp__t__get(SHOP-*)", "mcp__t__get", issue.clone(), true),
        ("mcp__t__get(full=true)", "mcp__t__get", issue.clone(), true),
        (
            "mcp__t__get(key:SHOP-1)",
            "mcp__t__get",
            issue.clone(),
            false,
        ),
        ("git push or mcp__t__g*", "mcp__t__get", issue, true),
        ("deploy", "Deploy", json!({}), true),
        ("grep", "Bash", json!({"command": "grep a"}), false),
    ] {
        assert_eq!(
            forbids(rule, tool, input.clone()),
            expected,
            "{rule} on {tool} {input}"
        );
    }
}

#[test]
fn a_denied_line_is_exempt_only_if_each_of_its_steps_is() {
    for (rules, line, is_exempt) in [
        (
            "Bash(git *)",
            "cd api && git push 2>&1 | tail -1; echo done",
            true,
        ),
        (
            "Bash(git *)",
            "git commit -m \"$(cat <<E\na; b\nE\n)\"",
            true,
        ),
        ("Bash(git *)", "bash -c 'cd a && git push'", true),
        ("Bash(git *)", "git push \"unclosed", true),
        ("git push,make", "git push\nmake", true),
        ("Bash(*rm -rf*)", "make && rm -rf build", true),
        ("Bash(git status && rm *)", "git status && rm a", true),
        ("Bash", "a; b", true),
        ("Bash(git *)", "git status && rm -rf docs", false),
        ("Bash(git *)", "git status & rm a", false),
        ("Bash(git *)", "(git status; rm a)", false),
        ("Bash(git *)", "sh -c 'git status || rm a'", false),
        ("Bash(git *)", "git status; echo $(rm a)", false),
        ("Bash(git *)", "git status; rm \"unclosed", false),
        ("Bash(git *)", "git log | head -5 > /tmp/a", true),
        ("Bash(git *)", "git ls-files | xargs rm -rf", false),
        ("Bash(git *)", "git show $(./a.sh)", false),
        ("Bash(git *)", "git log; echo > a.py", false),
        ("Bash(git *)", "git log | cat > $a", false),
        ("Bash(git *)", "cd api", false),
        ("Bash(timeout:5)", "make", false),
    ] {
        let input = json!({"command": line, "timeout": 5});
        let listed = json!([{"tool_use_id": "c1", "tool_name": "Bash", "tool_input": input}]);
        let events = [with(result("hi"), json!({"permission_denials": listed}))];
        let ran = on_events(
            &format!("--require-no-denials --allow-denied '{rules}'"),
            &events,
        );
        assert_eq!(ran.code, i32::from(!is_exempt), "{rules} on {line}");
    }
}

#[test]
fn a_denied_path_is_taken_from_the_runs_folder() {
    for (name, rule, code) in [
        ("2.1.358/denied-read-env", "Read(./.env)", 0),
        ("2.1.358/denied-read-env", "Read(./project/.env)", 1),
        ("2.1.358/denied-edit-src", "Edit(src/**)", 0),
        ("2.1.358/denied-webfetch", "WebFetch(domain:example.com)", 0),
    ] {
        let args = format!("--require-no-denials --allow-denied '{rule}'");
        assert_eq!(on_fixture(&args, name).code, code, "{rule}");
    }
}

#[test]
fn a_rule_that_could_match_nothing_is_bad_usage() {
    let cases = [
        "--forbid-call 'Bash(git push *'",
        "--forbid-call 'Bash()'",
        "--forbid-call '*push*'",
        "--forbid-call 'git push Edit(tests/**)'",
        "--require-passing 'pytest | tail'",
        "--require-passing 'Bash(*pytest*)'",
        "--require-passing Write",
        "--forbid-call 'tests/**'",
        "--forbid-call 'Bash git push'",
        "--forbid-call 'Edit(*.{js)'",
        "--allow-denied 'Bash(git *'",
    ];
    snapshot_cases("bad-rules", &cases.map(|args| ("plain", args)));
}
