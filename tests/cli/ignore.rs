//! `--ignore`, for the warnings that a user expects.

use crate::harness::on_fixture;

#[test]
fn an_expected_lack_of_an_answer_is_ok_and_silent() {
    for (name, code, answer) in [
        (
            "2.1.302/background-shell",
            "task-unfinished",
            "The server is up.\n",
        ),
        ("reported/reply-sent-by-tool", "empty-answer", ""),
    ] {
        assert_eq!(on_fixture("", name).code, 4);
        let ran = on_fixture(&format!("--ignore {code} --fail-on any"), name);
        assert_eq!((ran.outcome(), &*ran.stderr), ((0, answer), ""));
        let trace = on_fixture(&format!("--ignore {code} --trace"), name).stderr;
        assert!(trace.contains("end  ok"), "{trace}");
    }
    for (name, code) in [
        ("2.1.302/structured-missing", "no-structured-output"),
        ("2.1.302/structured-then-fork", "earlier-structured-output"),
    ] {
        assert_eq!(on_fixture("--ignore empty-answer", name).code, 4);
        assert_eq!(on_fixture(&format!("--ignore {code}"), name).code, 0);
    }
}

#[test]
fn an_ignored_warning_is_only_in_the_report() {
    let output = |option| on_fixture(&format!("--ignore ' Denied' {option}"), "2.1.302/denied");
    assert!(output("-s").stdout.ends_with("status=ok\n"));
    assert!(!output("--markdown").stdout.contains("denied"));
    assert_eq!(output("-g warnings.0.code").stdout, "denied\n");
}

#[test]
fn it_excuses_no_gate_and_no_other_reason() {
    let ran = on_fixture("-s --ignore denied --require-no-denials", "2.1.302/denied");
    assert!(
        ran.stdout
            .ends_with("status=ok failed=require-no-denials\n"),
        "{ran}"
    );
    let killed = on_fixture(
        "--ignore task-unfinished,empty-answer",
        "2.1.302/killed-in-tool",
    );
    assert_eq!(killed.code, 4);
}

#[test]
fn any_an_unknown_code_and_a_contradiction_are_bad_usage() {
    for (args, says) in [
        ("--ignore any", "invalid value 'any'"),
        ("--ignore denyed", "invalid value 'denyed'"),
        (
            "--ignore denied --fail-on timed-out,denied",
            "both name denied",
        ),
    ] {
        let ran = on_fixture(args, "2.1.302/plain");
        assert!(ran.code == 2 && ran.stderr.contains(says), "{ran}");
    }
}
