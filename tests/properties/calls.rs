//! Following calls changes no verdict, and its rows, its gate and the other figures agree.

use ordered_json::{Value, json};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{gates, report, seeded, streams};
use crate::claude::event::Body;
use crate::common::tally::tally;
use crate::report::{Report, Reports};
use crate::run::{CallOutcome, Extras, Sessions};
use crate::stream::{self, Detail};
use crate::support::events::*;
use crate::support::{fixtures, forms};

const GATES: &str = "--require-call Bash,Agent,Read,Write --forbid-call a,Edit(*.py),pytest \
     --require-passing a,b,pytest";

fn extras(call_rows: bool) -> Extras {
    Extras {
        call_rows,
        call_rules: gates(GATES).call_rules(),
        init_event: true,
        result_event: true,
    }
}

fn reports_with(extras: Extras, detail: Detail, input: &[u8]) -> Reports {
    let mut sessions = Sessions::new(extras);
    let no_events = stream::read(input, detail, |event| _ = sessions.observe(event));
    Reports::of(sessions, no_events.unwrap(), false)
}

fn report_with(extras: Extras, input: &[u8]) -> Report {
    reports_with(extras, Detail::Calls, input).merged()
}

fn report_without_fast_path(input: &[u8]) -> Report {
    let mut sessions = Sessions::new(extras(true));
    let no_fast_path = |_: &[u8]| None::<Body>;
    let no_events = stream::read_skipping(input, no_fast_path, Detail::Calls, |event| {
        _ = sessions.observe(event)
    });
    Reports::of(sessions, no_events.unwrap(), false).merged()
}

fn without_extras(mut report: Report) -> Report {
    report.started_at = None;
    report.originals = Default::default();
    report.required_calls.clear();
    report.runs.clear();
    report.lacks_calls = false;
    report.figures.lacks_calls = false;
    report.figures.forbidden_calls.clear();
    report.figures.calls.clear();
    report
}

/// Two runs of events with so many calls between them that the first's are no longer recent.
fn far_apart() -> impl Strategy<Value = Vec<u8>> {
    let part = || {
        let call = select(vec![
            calls("c3", "Bash", json!({"command": "a"})),
            calls("c3", "CronCreate", json!({})),
            tool_result("c3", true, UNLISTED_DENIAL),
            tool_result("c3", true, "no"),
            tool_result("c3", false, ""),
            tool_result("c3", true, "Stream closed"),
            calls("c5", "Bash", json!({"command": "b"})),
            tool_result("c5", false, ""),
            system("permission_denied", json!({"tool_use_id": "c3"})),
            with(
                result("hi"),
                json!({"permission_denials": [{"tool_use_id": "c3", "tool_name": "Bash"}]}),
            ),
        ]);
        vec(prop_oneof![3 => call, 1 => streams::event()], 1..8)
    };
    (part(), part()).prop_map(|(before, after)| {
        let between = vec![calls("other", "Grep", json!({})); 256];
        forms::lines(&[before, between, after].concat())
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn asking_for_more_never_changes_a_verdict(
        bytes in prop_oneof![3 => streams::arbitrary_or_mutated(), 1 => far_apart()],
        call_rows: bool,
    ) {
        let asked = report_with(extras(call_rows), &bytes);
        prop_assert_eq!(without_extras(asked), without_extras(report(&bytes[..])));
    }

    #[test]
    fn nor_does_it_change_when_a_session_began(events in vec((streams::event(), 0..3u8, any::<bool>()), 1..16)) {
        let stamp = |(number, (event, session, has_time)): (usize, (Value, u8, bool))| {
            let time = if has_time { number.to_string() } else { String::new() };
            with(event, json!({"session_id": session.to_string(), "timestamp": time}))
        };
        let bytes = forms::lines(&Vec::from_iter(events.into_iter().enumerate().map(stamp)));
        let [start, calls] = [Detail::Start, Detail::Calls].map(|detail| {
            let reports = reports_with(Extras::default(), detail, &bytes);
            Vec::from_iter(reports.each().map(|report| report.started_at))
        });
        prop_assert_eq!(start, calls);
    }

    #[test]
    fn the_gate_keeps_little_and_still_agrees_with_the_rows(
        bytes in prop_oneof![streams::in_any_form(streams::recorded_or_generated()), far_apart()],
    ) {
        let [gate, both] = [false, true].map(|call_rows| report_with(extras(call_rows), &bytes));
        prop_assert_eq!(gate.required_calls, both.required_calls);
        prop_assert_eq!(gate.runs, both.runs);
        prop_assert_eq!(gate.figures.forbidden_calls, both.figures.forbidden_calls);
    }
}

#[test]
fn each_recordings_rows_agree_with_its_figures_and_its_gate() {
    let mut denied_rows = 0;
    for name in fixtures::names() {
        let bytes = fixtures::bytes(&name);
        let report = report_with(extras(true), &bytes);
        assert_eq!(report, report_without_fast_path(&bytes), "{name}");
        let rows = &report.figures.calls;
        let Some(tools) = report.figures.tools.value() else {
            assert_eq!(rows, &[], "{name}");
            continue;
        };
        assert_eq!(&tally(rows.iter().map(|row| &*row.tool)), tools, "{name}");

        let denied = rows.iter().filter(|row| row.outcome == CallOutcome::Denied);
        let denied =
            Vec::from_iter(denied.map(|row| (&*row.tool, &row.target, row.reason.as_deref())));
        let listed = report.figures.denied_calls().iter();
        let listed =
            Vec::from_iter(listed.map(|call| (call.tool_name(), &call.target, call.bare_reason())));
        assert_eq!(denied, listed, "{name}");
        denied_rows += denied.len();

        for required in &report.required_calls {
            let last = rows
                .iter()
                .rfind(|row| row.tool == required.rule && row.session_id == report.session_id);
            let found = required.last.as_ref().map(|last| (last.row, last.outcome));
            assert_eq!(found, last.map(|row| (row.row, row.outcome)), "{name}");
        }
    }
    assert!(denied_rows > 30, "{denied_rows}");
}
