//! Seeded properties. They are compiled into the binary's unit tests, since they control how input
//! is read and whether the fast path is on. `PROPTEST_CASES` runs more cases.

mod calls;
mod damage;
mod gates;
mod streams;
mod types;

use std::io::{self, Read};
use std::sync::LazyLock;

use clap::{Args, FromArgMatches};
use ordered_json::Value;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::output::write_json;
use crate::report::{Report, Reports, Status};
use crate::run::{Retention, Sessions};
use crate::stream::{self, DetailLevel};
use crate::support::fixtures;
use crate::support::forms::{self, FORMS};
use crate::verdict::Gates;

fn reports(input: impl Read) -> Reports {
    let mut sessions = Sessions::new(Retention::default());
    let no_events = stream::read(input, DetailLevel::Evidence, |event| {
        _ = sessions.observe(event)
    })
    .unwrap();
    Reports::of(sessions, no_events, false, Vec::new())
}

fn report(input: impl Read) -> Report {
    reports(input).merged()
}

fn report_without_fast_path(input: &[u8]) -> Report {
    let mut sessions = Sessions::new(Retention::default());
    let no_events = stream::read_skipping(
        input,
        |_| None,
        DetailLevel::Evidence,
        |event| _ = sessions.observe(event),
    )
    .unwrap();
    Reports::of(sessions, no_events, false, Vec::new()).merged()
}

/// Rows are counted over the whole input.
fn without_rows(mut report: Report) -> Report {
    let sessions = report.figures.calls.iter_mut();
    for call in sessions.flat_map(|session| &mut session.calls) {
        call.row = None;
    }
    report
}

fn gates(args: &str) -> Gates {
    let command = Gates::augment_args(clap::Command::new("gates").no_binary_name(true));
    Gates::from_arg_matches(&command.get_matches_from(args.split_whitespace())).unwrap()
}

/// Gives its bytes in reads of the given sizes.
struct Dribble<'a, S>(&'a [u8], S);

impl<S: Iterator<Item = usize>> Read for Dribble<'_, S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = self.1.next().unwrap().min(buffer.len());
        self.0.read(&mut buffer[..size])
    }
}

/// Recordings whose results all come at the end, in forms whose last byte is part of the JSON.
static HELD_BACK: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let names = [
        "fork",
        "three-agents",
        "denied-then-fork",
        "agent-resumed",
        "2.1.358/workflow-explore",
    ];
    let forms = [
        "lines",
        "array",
        "pretty array",
        "keys reversed",
        "timestamps",
        "pretty, all lines prefixed",
        "two on a line",
    ];
    let forms = FORMS.iter().filter(|(name, _)| forms.contains(name));
    forms
        .flat_map(|(_, write)| {
            names.map(|name| write(&fixtures::events(name)).trim_ascii_end().to_vec())
        })
        .collect()
});

pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn how_input_is_split_into_reads_never_matters(
        bytes in prop_oneof![streams::in_any_form(streams::recorded_or_generated()), streams::arbitrary_or_mutated()],
        sizes in vec(prop_oneof![1..4usize, 1..5000usize], 1..8),
    ) {
        prop_assert_eq!(report(Dribble(&bytes, sizes.into_iter().cycle())), report(&bytes[..]));
    }

    #[test]
    fn reserialising_never_matters(events in streams::recorded_or_generated(), (_, write) in select(&FORMS[..])) {
        prop_assert_eq!(report(&write(&events)[..]), report_without_fast_path(&forms::lines(&events)));
    }

    #[test]
    fn a_session_has_the_same_report_among_others_as_alone(
        sessions in streams::several_sessions(),
        turns in vec(any::<Index>(), 1..40),
    ) {
        let alone = sessions.iter().map(|events| report(&forms::lines(events)[..]));
        let alone = Vec::from_iter(alone.map(without_rows));
        let log = forms::lines(&streams::interleave(sessions, &turns));
        let mut each = Vec::from_iter(reports(&log[..]).each().map(without_rows));
        each.sort_by(|one, other| one.session_id.cmp(&other.session_id));
        prop_assert_eq!(each, alone);
    }

    #[test]
    fn held_back_results_cut_short_are_never_ok(which: Index, cut: Index, near_end: bool) {
        let whole = which.get(&HELD_BACK);
        let removed = 1 + cut.index(if near_end { whole.len() / 4 } else { whole.len() });
        prop_assert!(report(&whole[..whole.len() - removed]).conclusion.status.is_incomplete());
    }

    #[test]
    fn any_bytes_give_a_valid_report(bytes in streams::arbitrary_or_mutated()) {
        let report = report(&bytes[..]);
        let verdict = gates("--require-no-denials --forbid fork --require structured_output.b.1=x").judge(&report);
        let mut json = Vec::new();
        write_json(&mut json, &report, &verdict).unwrap();
        prop_assert!(serde_json::from_slice::<serde::de::IgnoredAny>(&json).is_ok());
        prop_assert_eq!(report.conclusion.answer().is_some(), report.conclusion.status == Status::Ok);
    }

    #[test]
    fn any_utf16_string_loses_only_its_lone_surrogates(units in vec(prop_oneof![any::<u16>(), 0xd7f0..0xe010u16, 0..128u16], 0..12)) {
        let escaped: String = units.iter().map(|unit| format!("\\u{unit:04x}")).collect();
        let text = String::from_utf16_lossy(&units);
        for literal in [format!("\"{escaped}\""), Value::from(&*text).to_string()] {
            let line = format!(r#"{{"type":"result","stop_reason":"end_turn","result":{literal}}}"#);
            let conclusion = report(line.as_bytes()).conclusion;
            prop_assert_eq!(&*conclusion.finished.unwrap().answer.text, &text);
        }
    }
}

#[test]
fn neither_the_fast_path_nor_the_form_matters_for_any_recording() {
    for name in fixtures::names() {
        let (recorded, events) = (fixtures::bytes(&name), fixtures::events(&name));
        let expected = report_without_fast_path(&recorded);
        assert_eq!(report(&recorded[..]), expected, "{name}");
        for (form, write) in FORMS.iter().filter(|_| !events.is_empty()) {
            let bytes = write(&events);
            assert_eq!(report(&bytes[..]), expected, "{name} as {form}");
            assert_eq!(
                report_without_fast_path(&bytes),
                expected,
                "{name} as {form}, fast path off"
            );
        }
    }
}

#[test]
fn cutting_the_head_off_in_mid_turn_never_turns_a_failed_gate_into_a_pass() {
    let gates = [
        "--require-no-denials",
        "--forbid fork,Explore,general-purpose",
        "--require-subagent fork",
        "--require-mode acceptEdits",
        "--require denials=0",
        "--require tools.Bash=0",
        "--require tool_errors<1",
        "--require main_usage.requests<=1",
    ]
    .map(|args| (args, gates(args)));
    let mut failures_kept = 0;
    for events in streams::RECORDINGS.iter() {
        let whole = report(&forms::lines(events)[..]);
        // A cut is in mid-turn if a reply comes before the next `init`. Any other looks like the
        // start of a run.
        let is_mid_turn = |rest: &[Value]| {
            rest.iter()
                .take_while(|e| e["subtype"] != "init")
                .any(|e| e["type"] == "assistant")
        };
        for cut in (1..events.len().min(40)).filter(|cut| is_mid_turn(&events[*cut..])) {
            let tail = report(&forms::lines(&events[cut..])[..]);
            for (args, gate) in gates
                .iter()
                .filter(|(_, gate)| !gate.judge(&whole).failures.is_empty())
            {
                assert!(
                    !gate.judge(&tail).failures.is_empty(),
                    "{args} from event {cut} of {:?}",
                    whole.session_id
                );
                failures_kept += 1;
            }
        }
    }
    assert!(failures_kept > 1000, "{failures_kept}");
}

#[test]
fn the_held_back_recordings_are_ok_when_whole() {
    assert_eq!(HELD_BACK.len(), 35);
    assert!(
        HELD_BACK
            .iter()
            .all(|whole| report(&whole[..]).conclusion.status == Status::Ok)
    );
}
