//! A gate that is spelt so that it matches nothing is bad usage, and never a pass.

use crate::fixtures;
use crate::harness::{on_fixture, run, snapshot_cases};

#[test]
fn the_message_gives_the_likely_spelling() {
    let cases = [
        "-q --forbid frok",
        "-q --forbid 'Agent(Explor)'",
        "-q --forbid 'git push'",
        "-q --require tools.Bsah=0",
        "-q --require 'tools.git push=0'",
        "-q --require 'answer!~FAILED|ERROR'",
        "-q --require 'answer!~^No'",
    ];
    snapshot_cases("misspelt-names", &cases.map(|args| ("plain", args)));
    for args in cases {
        assert_eq!(on_fixture(args, "plain").code, 2, "{args}");
    }
}

#[test]
fn a_name_that_is_merely_absent_passes() {
    for args in [
        "--forbid fork,security-auditor",
        "--forbid 'fork auditor'",
        "--require tools.Deploy=0 --require tools.mcp__a=0",
        "--require 'answer!~\"a|b\"'",
    ] {
        assert_eq!(on_fixture(args, "plain").code, 0, "{args}");
    }
    assert_eq!(run("--forbid 'code reviewer'", b"").code, 4);
}

#[test]
fn a_plugins_prefix_may_be_left_out() {
    let fork = String::from_utf8(fixtures::bytes("fork")).unwrap();
    let of_plugin = fork.replace(
        r#""subagent_type":"fork""#,
        r#""subagent_type":"kit:reviewer""#,
    );
    let code = |args| run(args, of_plugin.as_bytes()).code;
    let gates = [
        "--forbid reviewer",
        "--forbid kit",
        "--require-subagent reviewer",
    ];
    assert_eq!(gates.map(code), [1, 0, 0]);
}

#[test]
fn a_mistyped_gate_is_corrected_to_a_gate_or_not_at_all() {
    for (typed, suggested) in [
        ("--no-denials", Some("--require-no-denials")),
        ("--require-no-denial", Some("--require-no-denials")),
        ("--forbid-calls", Some("--forbid-call")),
        ("--no-calls", None),
        ("--sumary", Some("--summary")),
    ] {
        let ran = on_fixture(typed, "2.1.302/plain");
        let tip = ran.stderr.split("exists: '").nth(1);
        let tip = tip.map(|rest| rest.split('\'').next().unwrap());
        assert_eq!((ran.code, tip), (2, suggested), "{ran}");
    }
}
