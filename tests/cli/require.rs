//! `--require`.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{Ran, on_events, on_fixture, snapshot_cases};

#[test]
fn each_operator_holds_and_fails() {
    let output = json!({"n": 10, "text": "a=b, c\n", "id": 9007199254740993u64, "none": null, "list": [], "empty": ""});
    let events = [with(result(""), json!({"structured_output": output}))];
    let code = |test| on_events(&format!("--require 'structured_output.{test}'"), &events).code;
    let holding = [
        "n=10.0",
        "n != 9",
        "n<11",
        "n<=10",
        "n>9",
        "n >= 10",
        "text~=b, c",
        "text!~d",
        "text=a=b, c",
        "list=[]",
    ];
    let failing = [
        "n=9", "n!=1e1", "n<10", "n<=9", "n>10", "n>=11", "text~A", "text!~a", "text<5", "empty!=",
    ];
    let unknown = ["none=null", "none!=1", "none<5", "none!~a", "absent!=1"];
    assert_eq!(holding.map(code), [0; 10]);
    assert_eq!(failing.map(code), [1; 10]);
    assert_eq!(unknown.map(code), [1; 5]);
    assert_eq!(
        ["id=9007199254740993", "id=9007199254740992"].map(code),
        [0, 1]
    );
}

#[test]
fn text_is_neither_more_nor_less_than_a_number() {
    for answer in ["many", "inf", "-inf", "NaN"] {
        for test in ["answer<5", "answer<=5", "answer>5", "answer>=5"] {
            assert_eq!(
                on_events(&format!("--require {test}"), &[result(answer)]).code,
                1,
                "{answer}: {test}"
            );
        }
    }
    assert_eq!(on_events("--require turns<inf", &[result("hi")]).code, 2);
}

#[test]
fn a_lower_bound_can_only_be_shown_to_be_large() {
    let denied = system(
        "permission_denied",
        json!({"tool_use_id": "c1", "tool_name": "Write"}),
    );
    let events = [
        init(),
        denied,
        with(result("hi"), json!({"result_index": 3})),
    ];
    let code = |test| on_events(&format!("--require {test}"), &events).code;
    assert_eq!(
        [
            "denials>0",
            "denials>=1",
            "denied_tools.write>0",
            "results=1"
        ]
        .map(code),
        [0; 4]
    );
    assert_eq!(
        [
            "denials=1",
            "denials!=0",
            "denials<5",
            "denials>1",
            "denied_tools.Bash=0"
        ]
        .map(code),
        [1; 5]
    );
}

#[test]
fn messages() {
    snapshot_cases(
        "gate-require",
        &[
            (
                "plain",
                "--require turns>5 --require version=2.1.302 --require answer~Bye",
            ),
            ("plain-json.json", "-q --require tools.Bash=0"),
            (
                "2.1.100/denied-then-bg-agent",
                "-q --allow-denied Write --require denials<5",
            ),
            ("api-401", "--require results=9"),
        ],
    );
}

#[test]
fn a_lost_result_lowers_the_sums_and_only_a_gap_lowers_the_cost() {
    let figures = json!({"duration_ms": 5, "total_cost_usd": 1});
    let last = with(result("hi"), figures);
    let after_lost_result = [with(last.clone(), json!({"result_index": 3}))];
    let after_gap = [says("hi"), last.clone()];
    for (events, codes) in [
        (&[last][..], [0, 0, 0]),
        (&after_lost_result, [1, 1, 0]),
        (&after_gap, [1, 1, 1]),
    ] {
        let code = |field| on_events(&format!("--require {field}<9"), events).code;
        assert_eq!(["turns", "duration_ms", "total_cost_usd"].map(code), codes);
    }
}

#[test]
fn a_guessed_price_and_a_request_of_no_size_are_lower_bounds() {
    let priced = |basis| {
        let usage = json!({"total_cost_usd": 1, "modelUsage": {"m": {"costBasis": basis}}});
        [init(), says("hi"), with(result("hi"), usage)]
    };
    for test in ["cost_usd<5", "total_cost_usd<5"] {
        let code = |basis| on_events(&format!("--require {test}"), &priced(basis)).code;
        assert_eq!(["list", "unknown"].map(code), [0, 1], "{test}");
    }
    let ran = on_fixture(
        "--require main_usage.peak<=1000",
        "reported/gateway-zero-usage",
    );
    assert!(ran.code == 1 && ran.stderr.contains("gateways"), "{ran}");

    let sized = |mut event: Value, tokens: u64| {
        event["message"]["usage"] = json!({"input_tokens": tokens});
        event
    };
    let events = [
        init(),
        sized(child_of("c1", says("a")), 0),
        sized(says("hi"), 5),
        result("hi"),
    ];
    let code = |field| on_events(&format!("--require {field}.peak<9"), &events).code;
    assert_eq!(
        ["main_usage", "subagent_usage.general-purpose"].map(code),
        [0, 1]
    );
}

fn review(test: &str, findings: Value) -> Ran {
    let output = json!({"structured_output": {"findings": findings}});
    on_events(
        &format!("-q --require 'structured_output.{test}'"),
        &[with(result(""), output)],
    )
}

#[test]
fn a_star_tests_every_item_of_a_list() {
    let [low, high] = ["low", "high"].map(|level| json!({"severity": level}));
    let no_high = |findings| review("findings.*.severity!=high", findings);
    assert_eq!(no_high(json!([low, low])).code, 0);
    assert_eq!(no_high(json!([])).code, 0);
    for (findings, says) in [
        (json!([low, high]), "is high"),
        (json!([low, {}]), "is null"),
        (Value::Null, "is null"),
        (low, "is null"),
    ] {
        let ran = no_high(findings);
        assert!(ran.code == 1 && ran.stderr.contains(says), "{ran}");
    }
    assert_eq!(review("findings.*.*<3", json!([[1], [2, 3]])).code, 1);
}

#[test]
fn a_list_that_may_be_too_short_passes_no_test_of_every_item() {
    let code = |events: &[Value]| on_events("-q --require models.*!=opus", events).code;
    assert_eq!(code(&[init(), says("a"), result("a")]), 0);
    assert_eq!(code(&[says("a"), result("a")]), 1);
}

#[test]
fn json_may_be_typed_with_spaces() {
    let findings = json!([{"severity": "high", "text": "a, b"}]);
    for (test, code) in [
        (r#"findings!~"severity": "high""#, 1),
        (r#"findings!~"severity": "low""#, 0),
        (r#"findings~"high", "text": "a, b""#, 0),
        ("findings.0.text=a,b", 1),
    ] {
        assert_eq!(review(test, findings.clone()).code, code, "{test}");
    }
}

#[test]
fn a_skill_is_counted_without_its_plugins_prefix() {
    let used = calls("c1", "Skill", json!({"skill": "kit:research"}));
    let ran = on_events(
        "-g skills.Research --require skills.research=0",
        &[init(), used, result("a")],
    );
    assert_eq!(ran.outcome(), (1, "1\n"));
}
