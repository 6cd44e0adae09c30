//! Keeping more calls changes no verdict, and the table agrees with the figures.

use ordered_json::json;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{report, seeded, streams};
use crate::claude::event::Body;
use crate::claude::names::ToolPattern;
use crate::common::tally::tally;
use crate::report::{Report, Reports};
use crate::run::{CallsKept, Retention, Sessions};
use crate::stream::{self, DetailLevel};
use crate::support::events::*;
use crate::support::{fixtures, forms};

fn sessions(calls: CallsKept) -> Sessions {
    Sessions::new(Retention {
        calls,
        tools_with_arguments: vec![ToolPattern::new("*")],
        full_text: true,
        init_event: true,
        result_event: true,
    })
}

/// The levels at which calls are read. Only the first cuts the output out of a tool's result.
const LEVELS: [DetailLevel; 2] = [DetailLevel::Calls, DetailLevel::ValidatedCalls];

pub fn report_keeping(calls: CallsKept, input: &[u8]) -> Report {
    report_at(DetailLevel::ValidatedCalls, calls, input)
}

fn report_at(detail: DetailLevel, calls: CallsKept, input: &[u8]) -> Report {
    let mut sessions = sessions(calls);
    let no_events = stream::read(input, detail, |event| _ = sessions.observe(event));
    Reports::of(sessions, no_events.unwrap(), false, Vec::new()).merged()
}

fn report_without_fast_path(input: &[u8]) -> Report {
    let mut sessions = sessions(CallsKept::All);
    let no_fast_path = |_: &[u8]| None::<Body>;
    let no_events =
        stream::read_skipping(input, no_fast_path, DetailLevel::ValidatedCalls, |event| {
            _ = sessions.observe(event)
        });
    Reports::of(sessions, no_events.unwrap(), false, Vec::new()).merged()
}

/// With the denied calls' tools, which are all that it keeps of them.
fn without_retained(mut report: Report) -> (Report, Vec<String>) {
    let denied = report.figures.denied_calls();
    let tools = denied.map(|call| call.tool().into()).collect();
    report.started_at = None;
    report.originals = Default::default();
    report.figures.calls.clear();
    (report, tools)
}

/// Calls that each return before their thread goes on, as real ones do, and a list of some that
/// failed. There are so many that most are forgotten, and they may share ids.
fn long_run() -> impl Strategy<Value = Vec<u8>> {
    let tool = select(vec!["Bash", "Read", "CronCreate", "Agent"]);
    let error = select(vec![
        None,
        None,
        Some("no"),
        Some("Stream closed"),
        Some(UNLISTED_DENIAL),
    ]);
    let call = (tool, error, proptest::bool::weighted(0.3), 0..4);
    let distinct_ids = select(vec![1, 10, 100, usize::MAX]);
    (vec(call, 100..300), distinct_ids).prop_map(|(made, distinct_ids)| {
        let mut events = vec![init()];
        let mut list = Vec::new();
        for (number, (tool, error, is_listed, target)) in made.into_iter().enumerate() {
            let id = &format!("c{}", number % distinct_ids);
            let input = json!({"command": format!("ls {target}")});
            events.push(calls(id, tool, input.clone()));
            events.push(tool_result(id, error.is_some(), error.unwrap_or_default()));
            if is_listed && error.is_some() {
                list.push(json!({"tool_use_id": id, "tool_name": tool, "tool_input": input}));
            }
        }
        events.push(with(result("hi"), json!({"permission_denials": list})));
        forms::lines(&events)
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn asking_for_more_never_changes_a_verdict(
        bytes in prop_oneof![3 => streams::arbitrary_or_mutated(), 1 => long_run()],
        kept in select(vec![CallsKept::Open, CallsKept::All]),
    ) {
        let (plain, mut plain_tools) = without_retained(report(&bytes[..]));
        plain_tools.sort();
        for detail in LEVELS {
            let (asked, mut asked_tools) = without_retained(report_at(detail, kept, &bytes));
            asked_tools.sort();
            prop_assert_eq!((&asked, &asked_tools), (&plain, &plain_tools));
        }
    }
}

#[test]
fn each_recordings_table_agrees_with_its_figures() {
    let mut denied_rows = 0;
    for name in fixtures::names() {
        let bytes = fixtures::bytes(&name);
        let report = report_without_fast_path(&bytes);
        for detail in LEVELS {
            assert_eq!(report_at(detail, CallsKept::All, &bytes), report, "{name}");
        }
        let figures = &report.figures;
        let denied = figures.denied_calls().count() as u64;
        assert_eq!(Some(&denied), figures.denials.value(), "{name}");
        let Some(tools) = figures.tools.value() else {
            continue;
        };
        let calls = figures.calls.iter().flat_map(|session| &session.calls);
        let calls = calls.filter(|call| call.row.is_some());
        assert_eq!(&tally(calls.map(|call| call.tool())), tools, "{name}");
        denied_rows += denied;
    }
    assert!(denied_rows > 30, "{denied_rows}");
}
