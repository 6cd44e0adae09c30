//! Each rule on a recording that it must catch, beside a healthy one that looks much the same.

use crate::harness::on_fixture;

/// `faulty` ends in `code` and says `words`, while its `twin` ends in `twins_code`.
#[track_caller]
fn assert_ends(faulty: &str, code: i32, words: &str, twin: &str, twins_code: i32) {
    let ran = on_fixture("", faulty);
    assert!(
        ran.outcome() == (code, "") && ran.stderr.contains(words),
        "{ran}"
    );
    assert_eq!(on_fixture("", twin).code, twins_code);
}

/// `faulty` is ok but for `warning`, while its `twin` passes even the strictest gate.
#[track_caller]
fn assert_warns(faulty: &str, warning: &str, twin: &str) {
    let ran = on_fixture("", faulty);
    assert!(
        ran.code == 0 && ran.stderr.contains(&format!("warning: {warning}: ")),
        "{ran}"
    );
    for choice in [warning, "any"] {
        assert_eq!(on_fixture(&format!("--fail-on {choice}"), faulty).code, 1);
    }
    let ran = on_fixture("--fail-on any", twin);
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
}

#[test]
fn a_stop_reason_must_be_known_to_be_good() {
    assert_ends(
        "2.1.358/gateway-stop-length",
        4,
        "length",
        "2.1.358/gateway-stop-normal",
        0,
    );
    assert_ends(
        "2.1.358/gateway-stop-filtered",
        4,
        "content_filter",
        "2.1.358/context-window-exceeded",
        0,
    );
}

#[test]
fn a_cut_reply_must_be_carried_on() {
    assert_ends(
        "2.1.358/output-limit-then-nothing",
        4,
        "cut off",
        "2.1.358/output-limit-then-thinking",
        0,
    );
    assert_ends(
        "2.1.358/limit-then-empty",
        4,
        "last_message",
        "2.1.358/output-limit-then-call",
        0,
    );
}

#[test]
fn a_stop_hook_must_be_answered() {
    assert_ends(
        "2.1.358/stop-hook-never-satisfied",
        4,
        "Stop hook",
        "2.1.358/stop-hook-remark",
        0,
    );
}

#[test]
fn a_call_written_as_text_is_no_answer() {
    assert_ends(
        "2.1.358/call-written-as-text",
        4,
        "never ran",
        "2.1.358/call-quoted-in-answer",
        0,
    );
}

#[test]
fn an_empty_result_needs_a_reply() {
    let twin = "reported/text-then-empty-result";
    assert_ends("reported/model-never-replied", 4, "never replied", twin, 0);
    assert_ends("2.1.358/silent-after-tool", 4, "answer is empty", twin, 0);
}

#[test]
fn a_resumed_run_must_carry_its_cost_on() {
    let restarted = "reported/cost-restarts-on-resume";
    assert_warns(restarted, "cost-uncounted", "2.1.358/hidden-then-continue");
    let ran = on_fixture("-q --require total_cost_usd<30", restarted);
    assert_eq!(ran.code, 1);
}

#[test]
fn a_custom_command_must_reach_the_model() {
    assert_ends(
        "2.1.358/skill-for-model-only",
        3,
        "slash command",
        "2.1.358/skill-succeeds",
        0,
    );
}

#[test]
fn a_skill_may_report_on_an_api_error() {
    assert_ends(
        "2.1.358/code-review-429",
        5,
        "429",
        "2.1.358/skill-reports-on-api-error",
        0,
    );
}

#[test]
fn a_status_in_the_text_beats_its_words() {
    assert_ends(
        "2.1.358/forbidden-mentions-connect",
        3,
        "403",
        "reported/socket-closed",
        5,
    );
}

#[test]
fn waiting_does_not_bring_money_back() {
    assert_ends(
        "2.1.358/gateway-out-of-balance",
        3,
        "add credit",
        "2.1.302/api-429",
        5,
    );
    assert_ends(
        "reported/monthly-spend-limit",
        3,
        "add credit",
        "2.1.358/usage-limit",
        5,
    );
    assert_ends(
        "2.1.358/overage-disabled-no-reset",
        3,
        "add credit",
        "2.1.358/overage-disabled-with-reset",
        5,
    );
}

#[test]
fn a_busy_login_may_pass_and_a_bad_key_may_not() {
    assert_ends(
        "2.1.302/api-401",
        3,
        "check claude's login",
        "reported/login-refresh-locked",
        5,
    );
}

#[test]
fn a_late_remark_displaces_a_long_answer() {
    assert_warns(
        "2.1.358/review-then-hook-remark",
        "answer-displaced",
        "2.1.358/review-then-hook-rewrite",
    );
    assert_warns(
        "2.1.358/review-then-bookkeeping",
        "answer-displaced",
        "2.1.358/plan-then-work",
    );
    assert_warns(
        "2.1.358/review-then-late-subagent",
        "answer-displaced",
        "2.1.358/three-reviewers",
    );
}

#[test]
fn the_clis_own_text_is_no_models_reply() {
    assert_warns(
        "2.1.358/unknown-model-command",
        "no-model-reply",
        "2.1.358/skill-succeeds",
    );
}

#[test]
fn a_schema_wants_structured_output() {
    assert_ends(
        "2.1.358/schema-answered-in-prose",
        4,
        "structured output",
        "2.1.302/structured",
        0,
    );
}

#[test]
fn a_subagent_out_of_turns_has_failed() {
    assert_warns(
        "2.1.358/agent-out-of-turns",
        "subagent-failed",
        "2.1.358/agent-ends-on-last-turn",
    );
    assert_warns(
        "2.1.358/background-agent-out-of-turns",
        "subagent-failed",
        "2.1.358/fork",
    );
}

#[test]
fn a_cron_job_is_left_undone() {
    assert_ends(
        "2.1.358/cron-pending",
        4,
        "cron job",
        "2.1.358/cron-deleted",
        0,
    );
}

#[test]
fn a_notification_does_not_mend_a_failed_prompt() {
    assert_ends(
        "2.1.358/error-then-notification",
        3,
        "400",
        "2.1.358/error-then-continue",
        0,
    );
}

#[test]
fn nor_does_a_subagents_message() {
    assert_ends(
        "2.1.358/error-then-subagent-message",
        3,
        "400",
        "2.1.358/three-reviewers",
        0,
    );
}

#[test]
fn a_draft_that_the_cli_withdrew_was_never_the_answer() {
    assert_warns(
        "2.1.358/review-then-hook-remark",
        "answer-displaced",
        "2.1.358/draft-withdrawn",
    );
}

#[test]
fn a_command_that_fails_after_continue_shows_only_in_its_words() {
    let faulty = "2.1.358/preamble-fails-after-continue-json.json";
    assert_ends(
        faulty,
        3,
        "Shell command failed",
        "2.1.358/continue-plain-j.json",
        0,
    );
}

#[test]
fn a_compact_command_must_compact() {
    assert_ends(
        "2.1.358/compact-command-interrupted",
        3,
        "aborted",
        "2.1.358/compacted",
        0,
    );
}

#[test]
fn an_aborted_message_is_no_answer() {
    assert_ends(
        "reported/aborted-message",
        4,
        "interrupted",
        "2.1.302/plain",
        0,
    );
}

#[test]
fn only_an_outage_of_auto_mode_may_pass() {
    let outage = "2.1.358/auto-classifier-overloaded";
    assert_ends(
        "2.1.358/auto-check-not-passed-through",
        3,
        "--permission-mode",
        outage,
        5,
    );
    let prose = on_fixture("-g api_error_status", "reported/unchecked-call-and-prose");
    assert_eq!(prose.outcome(), (3, ""));
}
