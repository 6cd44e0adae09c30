//! Help, completions and the man page agree with the program.

use std::collections::BTreeSet;

use ordered_json::Value;

use crate::harness::{codes, on_fixture, run, snapshot};

const PAGE: &str = include_str!("../../man/cc-last-result.1");
const CALLS_PAGE: &str = include_str!("../../man/cc-last-result-calls.7");

/// The sections of both man pages that have this title, without the escapes for plain characters.
pub fn section(title: &str) -> String {
    let sections = [PAGE, CALLS_PAGE]
        .into_iter()
        .flat_map(|page| page.split("\n.SH "));
    let body = Vec::from_iter(sections.filter(|section| section.starts_with(title))).join("\n");
    body.replace(r"\-", "-")
        .replace(r"\(aq", "'")
        .replace(r"\(ti", "~")
        .replace(r"\(ha", "^")
        .replace(r"\e", r"\")
}

/// The examples under one of the man page's headings.
#[cfg(unix)]
pub fn examples(heading: &str) -> Vec<String> {
    let section = section("EXAMPLES");
    let part = section
        .split(".SS ")
        .find(|part| part.starts_with(heading))
        .unwrap();
    part.split(".EX\n")
        .skip(1)
        .map(|example| example.split(".EE").next().unwrap().into())
        .collect()
}

/// The bold words that head a section's entries.
fn entries(title: &str) -> BTreeSet<String> {
    let section = section(title);
    let headings = section
        .split(".TP\n")
        .skip(1)
        .flat_map(|entry| entry.lines().next());
    headings
        .flat_map(|line| line.split(r"\fB").skip(1))
        .map(|bold| bold.split('\\').next().unwrap().into())
        .collect()
}

fn flags() -> BTreeSet<String> {
    let help = run("-h", b"").stdout;
    let lines = help
        .lines()
        .filter(|line| line.trim_start().starts_with('-'));
    let flags = lines.flat_map(|line| {
        line.split_whitespace()
            .take_while(|word| word.starts_with('-'))
    });
    flags
        .map(|flag| flag.trim_end_matches(',').into())
        .collect()
}

#[test]
fn the_printed_page_is_the_committed_one() {
    assert_eq!(run("--generate man", b"").outcome(), (0, PAGE));
    assert_eq!(run("--generate man-calls", b"").outcome(), (0, CALLS_PAGE));
}

#[test]
fn the_page_has_every_flag_and_no_other() {
    assert_eq!(entries("OPTIONS"), flags());
}

#[test]
fn the_page_has_every_field_and_no_other() {
    let report: Value = ordered_json::from_str(&on_fixture("--json", "plain").stdout).unwrap();
    assert_eq!(
        entries("REPORT"),
        report.as_object().unwrap().keys().cloned().collect()
    );
}

#[test]
fn the_page_has_every_warning_code_and_no_other() {
    let usage = run("--fail-on ?", b"").stderr;
    let codes = usage
        .split_once("possible values: ")
        .unwrap()
        .1
        .split_once(']')
        .unwrap()
        .0;
    let codes = codes.strip_prefix("any, ").unwrap();
    assert_eq!(
        entries("WARNINGS"),
        codes.split(", ").map(String::from).collect()
    );
}

#[test]
fn completions_offer_every_flag_and_code() {
    for shell in ["bash", "zsh", "fish"] {
        // Fish spells `-s` and `--summary` as `-s s` and `-l summary`.
        let script = run(&format!("--generate {shell}"), b"").stdout;
        let script = if shell == "fish" {
            script.replace(" -s ", " -").replace(" -l ", " --")
        } else {
            script
        };
        let words: BTreeSet<_> = script
            .split(|c: char| !c.is_alphanumeric() && c != '-')
            .collect();
        for word in flags().union(&entries("WARNINGS")) {
            assert!(words.contains(word.as_str()), "{shell} lacks {word}");
        }
    }
}

#[test]
fn every_failure_is_named_for_its_gate() {
    let gates = "--require-no-denials --forbid fork --require-subagent Plan --forbid-call Agent --require-call Bash --require-passing make --require-mode auto --require turns=0 --fail-on denied";
    let report: Value =
        ordered_json::from_str(&on_fixture(&format!("-j {gates}"), "denied-then-fork").stdout)
            .unwrap();
    assert_eq!(
        codes(&report["failures"]),
        Vec::from_iter(gates.split(' ').filter_map(|word| word.strip_prefix("--")))
    );
}

#[test]
fn help_fits_80_columns() {
    let help = run("--help", b"").stdout;
    assert!(help.lines().all(|line| line.len() <= 80), "{help}");
}

#[test]
fn long_help() {
    snapshot("help", &run("--help", b"").to_string());
}

#[test]
fn both_pages_and_the_changelog_have_this_version() {
    let version = env!("CARGO_PKG_VERSION");
    for page in [PAGE, CALLS_PAGE] {
        assert!(page.lines().next().unwrap().contains(version));
    }
    let changelog = include_str!("../../man/CHANGELOG.md");
    let newest = changelog.lines().find(|line| line.starts_with("## "));
    assert_eq!(newest, Some(&*format!("## {version}")));
}
