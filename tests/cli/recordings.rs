//! The answer and the summary of every recording.

use std::collections::BTreeMap;

use crate::fixtures;
use crate::harness::{on_fixture, snapshot};

#[test]
fn every_recording() {
    let mut versions = BTreeMap::<String, String>::new();
    for name in fixtures::names() {
        let (version, file) = name.split_once('/').unwrap();
        let (answer, summary) = (on_fixture("", &name), on_fixture("--summary", &name));
        assert_eq!(
            (summary.code, &summary.stderr),
            (answer.code, &answer.stderr),
            "{name}"
        );
        *versions.entry(version.into()).or_default() +=
            &format!("{file}: {}{answer}", summary.stdout);
    }
    for (version, text) in versions {
        snapshot(&format!("recordings-{version}"), &text);
    }
}
