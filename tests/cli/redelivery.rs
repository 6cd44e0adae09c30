//! Logs that a shipper or a container runtime has repeated in part, or cut into pieces.

use crate::fixtures;
use crate::harness::{on_fixture, run};

fn lines_of(name: &str) -> Vec<Vec<u8>> {
    let bytes = fixtures::bytes(name);
    let lines = bytes.split_inclusive(|byte| *byte == b'\n');
    lines.map(Vec::from).collect()
}

#[test]
fn any_part_of_a_reply_may_come_again() {
    let lines = lines_of("2.1.358/output-limit");
    let once = on_fixture("-v", "2.1.358/output-limit");
    for end in 2..=lines.len() {
        for start in 1..end {
            let again = [&lines[..end], &lines[start..]].concat().concat();
            assert_eq!(run("-v", &again), once, "lines {start} to {end}");
        }
    }
}

#[test]
fn an_earlier_result_may_come_again() {
    let mut lines = lines_of("2.1.358/report-then-shell-remark");
    let is_result = |line: &&Vec<u8>| line.starts_with(br#"{"duration_api_ms""#);
    lines.push(lines.iter().find(is_result).unwrap().clone());
    let once = on_fixture("-v", "2.1.358/report-then-shell-remark");
    assert_eq!(run("-v", &lines.concat()), once);
}

#[test]
fn a_whole_run_may_come_again_but_does_not_finish_a_later_turn() {
    let twice = fixtures::log(&["2.1.358/fork", "2.1.358/fork"]);
    assert_eq!(
        run("", &twice).outcome(),
        on_fixture("", "2.1.358/fork").outcome()
    );

    let lines = lines_of("2.1.358/report-then-shell-remark");
    let first_result = lines
        .iter()
        .position(|line| line.starts_with(br#"{"duration_api_ms""#));
    let killed_then_repeated = [&lines[..lines.len() - 1], &lines[..=first_result.unwrap()]];
    assert_eq!(
        run("", &killed_then_repeated.concat().concat()).outcome(),
        (4, "")
    );
}

#[test]
fn dockers_timestamps_within_a_long_line_are_taken_out() {
    const STAMP: &str = "2026-10-18T01:46:07.123456789Z ";
    // The answer's own timestamps stay, and a piece may end within a character.
    let answer = format!("{STAMP}é€").repeat(1500);
    let plain = String::from_utf8(fixtures::bytes("2.1.302/plain")).unwrap();
    for service in ["", "bot-1  | "] {
        let mut log = Vec::new();
        for line in plain.replace("Hello.", &answer).split_inclusive('\n') {
            log.extend(service.bytes());
            for piece in line.as_bytes().chunks(16 << 10) {
                log.extend([STAMP.as_bytes(), piece].concat());
            }
        }
        assert_eq!(run("", &log).outcome(), (0, &*format!("{answer}\n")));
    }
}
