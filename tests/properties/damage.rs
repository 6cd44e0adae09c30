//! Harm to one line of a bad run never makes it pass in silence.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;

use super::{gates, report, seeded};
use crate::support::fixtures;
use crate::verdict::Exit;

const GATES: [&str; 7] = [
    "--require-no-denials",
    "--forbid fork",
    "--forbid Explore,general-purpose",
    "--require-mode acceptEdits",
    "--require tools.Bash=0",
    "--require tool_errors=0",
    "--require turns<3",
];

/// A recording, and gates under which it does not exit 0.
struct BadRun {
    name: String,
    lines: Vec<Vec<u8>>,
    gates: Vec<&'static str>,
}

static BAD_RUNS: LazyLock<Vec<BadRun>> = LazyLock::new(|| {
    let mut bad_runs = Vec::new();
    for name in fixtures::names() {
        let bytes = fixtures::bytes(&name);
        let whole = report(&bytes[..]);
        // An empty argument stands for no gate, under which only a run that is not ok is bad.
        let mut failing = [&[""][..], &GATES].concat();
        failing.retain(|args| gates(args).judge(&whole).exit != Exit::Ok);
        let lines = bytes
            .trim_ascii_end()
            .split(|byte| *byte == b'\n')
            .map(Vec::from);
        if !failing.is_empty() && !bytes.is_empty() {
            bad_runs.push(BadRun {
                name,
                lines: lines.collect(),
                gates: failing,
            });
        }
    }
    bad_runs
});

#[derive(Clone, Copy, Debug)]
enum Harm {
    /// A newline comes at this place, as when another writer cuts in.
    Tear(usize),
    /// A control character stands at this place, which no JSON allows.
    Garble(usize),
    DropEnd(usize),
    Repeat,
}

impl BadRun {
    fn assert_still_fails_or_warns(&self, at: usize, harm: Harm) {
        let mut lines = self.lines.clone();
        let line = &mut lines[at];
        match harm {
            Harm::Tear(place) => line.insert(place, b'\n'),
            // A line that has lost its opening is any other text in a log; the manual says so.
            Harm::Garble(0 | 1) => return,
            // A tool result that no longer shows an error is skipped unparsed; the manual says so.
            Harm::Garble(place) if is_in_error_key(line, place) => return,
            Harm::Garble(place) => line[place] = 1,
            Harm::DropEnd(place) => line.truncate(place),
            Harm::Repeat => lines.insert(at, self.lines[at].clone()),
        }
        let report = report(&lines.join(&b'\n')[..]);
        for args in &self.gates {
            let verdict = gates(args).judge(&report);
            let is_silent = verdict
                .warnings
                .iter()
                .all(|warning| warning.is_report_only);
            let name = &self.name;
            assert!(
                verdict.exit != Exit::Ok || !is_silent,
                "{name}, line {at}: {harm:?} passes {args:?}"
            );
        }
    }
}

fn is_in_error_key(line: &[u8], place: usize) -> bool {
    let key = br#"is_error""#;
    let mut starts = memchr::memmem::find_iter(line, key);
    line.starts_with(br#"{"type":"user""#)
        && starts.any(|start| (start..start + key.len()).contains(&place))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8 * seeded().cases, ..seeded() })]

    #[test]
    fn harm_to_any_line_never_passes_in_silence(run: Index, line: Index, place: Index, kind in 0..4usize) {
        let run = run.get(&BAD_RUNS);
        let at = line.index(run.lines.len());
        prop_assume!(run.lines[at].len() > 1);
        let place = 1 + place.index(run.lines[at].len() - 1);
        let harms = [Harm::Tear(place), Harm::Garble(place), Harm::DropEnd(place), Harm::Repeat];
        run.assert_still_fails_or_warns(at, harms[kind]);
    }
}

/// A random cut seldom falls where what is left looks most like a whole line.
#[test]
fn nor_does_a_short_line_cut_after_its_first_byte_or_any_closing_brace() {
    let mut cuts = 0;
    for run in BAD_RUNS.iter().filter(|run| run.lines.len() <= 8) {
        for (at, line) in run.lines.iter().enumerate() {
            for place in (1..line.len()).filter(|place| *place == 1 || line[place - 1] == b'}') {
                run.assert_still_fails_or_warns(at, Harm::DropEnd(place));
                cuts += 1;
            }
        }
    }
    assert!(cuts > 1000, "{cuts}");
}
