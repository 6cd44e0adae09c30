//! Seeded properties. They are compiled into the binary's unit tests, since they control how input is
//! read and whether the fast path is on. `PROPTEST_CASES` runs more cases.

#[path = "../support/events.rs"]
mod events;
#[path = "../support/fixtures.rs"]
mod fixtures;
#[path = "../support/forms.rs"]
mod forms;
mod streams;

use std::io::{self, Read};
use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::gate::Gates;
use crate::output::fields::Fields;
use crate::report::{Report, Status};
use crate::run::Run;
use crate::stream::event::Event;
use crate::stream::{self, Observer};
use forms::FORMS;

fn report(input: impl Read) -> Report {
    let mut run = Run::default();
    stream::read(input, &mut run).unwrap();
    run.finish()
}

fn report_without_fast_path(input: &[u8]) -> Report {
    struct Thorough(Run);
    impl Observer for Thorough {
        fn observe(&mut self, event: Event) {
            self.0.observe(event);
        }
        fn needs_every_event(&self) -> bool {
            true
        }
        fn session_id(&self) -> Option<&str> {
            self.0.session_id()
        }
    }
    let mut thorough = Thorough(Run::default());
    stream::read(input, &mut thorough).unwrap();
    thorough.0.finish()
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
    let names = ["fork", "three-agents", "denied-then-fork", "agent-resumed", "2.1.358/workflow-explore"];
    let forms = ["lines", "array", "pretty array", "keys reversed", "timestamps", "two on a line"];
    let forms = FORMS.iter().filter(|(name, _)| forms.contains(name));
    forms.flat_map(|(_, write)| names.map(|name| write(&fixtures::events(name)).trim_ascii_end().to_vec())).collect()
});

fn seeded(share_of_cases: u32) -> ProptestConfig {
    let default = ProptestConfig::default();
    let cases = default.cases.div_ceil(share_of_cases);
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..default }
}

proptest! {
    #![proptest_config(seeded(1))]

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
    fn held_back_results_cut_short_are_never_ok(which: Index, cut: Index, near_end: bool) {
        let whole = which.get(&HELD_BACK);
        let removed = 1 + cut.index(if near_end { whole.len() / 4 } else { whole.len() });
        prop_assert_eq!(report(&whole[..whole.len() - removed]).outcome.status, Status::Incomplete);
    }

    #[test]
    fn any_bytes_give_a_valid_report(bytes in streams::arbitrary_or_mutated()) {
        let report = report(&bytes[..]);
        let gates = Gates { require_no_denials: true, forbid: vec!["fork".into()], ..Gates::default() };
        let mut json = Vec::new();
        Fields::new(None, &report, &gates.judge(&report)).write_json(&mut json).unwrap();
        prop_assert!(serde_json::from_slice::<serde::de::IgnoredAny>(&json).is_ok());
        prop_assert_eq!(report.outcome.answer.is_some(), report.outcome.status == Status::Ok);
    }

    #[test]
    fn any_utf16_string_loses_only_its_lone_surrogates(units in vec(prop_oneof![any::<u16>(), 0xd7f0..0xe010u16, 0..128u16], 0..12)) {
        let escaped: String = units.iter().map(|unit| format!("\\u{unit:04x}")).collect();
        let text = String::from_utf16_lossy(&units);
        for literal in [format!("\"{escaped}\""), Value::from(&*text).to_string()] {
            let line = format!(r#"{{"type":"result","stop_reason":"","result":{literal}}}"#);
            prop_assert_eq!(report(line.as_bytes()).outcome.answer, Some(text.clone()));
        }
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn the_fast_path_never_matters_in_long_streams(events in streams::long()) {
        let bytes = forms::lines(&events);
        prop_assert_eq!(report(&bytes[..]), report_without_fast_path(&bytes));
    }
}

#[test]
fn the_fast_path_never_matters_for_any_recording_in_any_form() {
    for name in fixtures::names() {
        let (recorded, events) = (fixtures::bytes(&name), fixtures::events(&name));
        let expected = report_without_fast_path(&recorded);
        assert_eq!(report(&recorded[..]), expected, "{name}");
        for (form, write) in FORMS.iter().filter(|_| !events.is_empty()) {
            let bytes = write(&events);
            assert_eq!(report(&bytes[..]), expected, "{name} as {form}");
            assert_eq!(report_without_fast_path(&bytes), expected, "{name} as {form}, fast path off");
        }
    }
}

#[test]
fn the_fast_path_drops_nothing_that_matters() {
    for events in streams::buried() {
        let bytes = forms::lines(&events);
        assert_eq!(report(&bytes[..]), report_without_fast_path(&bytes), "{} under {}", events[1], events[2]);
    }
}

#[test]
fn the_held_back_recordings_are_ok_when_whole() {
    assert_eq!(HELD_BACK.len(), 30);
    assert!(HELD_BACK.iter().all(|whole| report(&whole[..]).outcome.status == Status::Ok));
}
