//! What the gates claim of files agrees with what `bash` really does in a temporary tree.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ordered_json::json;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::harness::on_events;
use crate::steps::events_of;

const FOLDERS: [&str; 4] = ["", "lib/", "tests/", "lib/tests/"];
const FILES: [&str; 3] = ["a", "b", "c"];

/// Each write appends, so that one which ran always shows.
const COMMANDS: &[&str] = &[
    "cd lib",
    "cd tests",
    "cd ..",
    "cd gone",
    "cd -",
    "pushd lib",
    "popd",
    "exit 0",
    "false",
    "test -d lib",
    "echo 1 >> a",
    "echo 1 >> b",
    "echo 1 | tee -a c",
    "echo 1 >> a",
];
const SHAPES: &[&str] = &[
    "A && B",
    "A && B",
    "A; B",
    "A || B",
    "( A ); B",
    "{ A; } | cat && B",
    "! { A; } && B",
    "if A; then B; fi",
    "for n in 1 2; do A; B; done",
    "f() { A; }; B; f",
    "bash -c QUOTED; B",
];

fn lines() -> impl Strategy<Value = String> {
    let command = select(COMMANDS).prop_map(String::from);
    command.prop_recursive(2, 6, 2, |part| {
        (select(SHAPES), part.clone(), part).prop_map(|(shape, a, b)| {
            // A function that called itself would never end.
            let name = format!("f{}", a.len() + b.len());
            let quoted = format!("'{}'", a.replace('\'', r"'\''"));
            let shape = shape
                .replace("f()", &format!("{name}()"))
                .replace("B; f", &format!("B; {name}"));
            shape
                .replace('A', &a)
                .replace('B', &b)
                .replace("QUOTED", &quoted)
        })
    })
}

fn sizes(project: &Path) -> BTreeMap<String, u64> {
    let names = FOLDERS
        .iter()
        .flat_map(|folder| FILES.map(|file| format!("{folder}{file}")));
    names
        .map(|name| {
            (
                name.clone(),
                fs::metadata(project.join(name)).map_or(0, |file| file.len()),
            )
        })
        .collect()
}

/// Runs the lines as the CLI would, and returns them as steps, with the files that they changed.
fn really_run(lines: &[String]) -> (Vec<String>, BTreeSet<String>) {
    let root = tempfile::tempdir().unwrap();
    // No line climbs out of the temporary folder.
    let project = root
        .path()
        .canonicalize()
        .unwrap()
        .join("up/".repeat(40))
        .join("p");
    for folder in FOLDERS {
        fs::create_dir_all(project.join(folder)).unwrap();
    }
    let mut folder = project.clone();
    let mut steps = Vec::new();
    for line in lines {
        let mut bash = Command::new("bash");
        bash.args(["-c", r#"eval "$1" > /dev/null && pwd"#, "bash", line])
            .current_dir(&folder);
        let output = bash
            .env_remove("OLDPWD")
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let mark = if output.status.success() { "" } else { "-" };
        // A leading space keeps a `!` from passing for the mark of a denial.
        steps.push(format!("{mark} {line}"));
        let moved_to = PathBuf::from(str::from_utf8(&output.stdout).unwrap().trim_end());
        if moved_to.is_absolute() {
            folder = if moved_to.starts_with(&project) {
                moved_to
            } else {
                project.clone()
            };
        }
    }
    let written = sizes(&project).into_iter().filter(|(_, size)| *size > 0);
    (steps, written.map(|(name, _)| name).collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_claim_about_files_is_wrong(lines in vec(lines(), 1..4)) {
        let (steps, changed) = really_run(&lines);
        let mut events = events_of(&Vec::from_iter(steps.iter().map(String::as_str)));
        events[0]["cwd"] = json!(format!("/{}p", "up/".repeat(40)));
        let ran = on_events("-g files_changed --forbid-call Edit(./tests/**)", &events);

        let listed: BTreeSet<String> = ordered_json::from_str(&ran.stdout).unwrap();
        let listed = BTreeSet::from_iter(listed.into_iter().filter(|path| !path.starts_with('/')));
        prop_assert!(listed.is_subset(&changed), "{changed:?}\n{ran}");
        prop_assert!(listed == changed || ran.stderr.contains("may be too short"), "{changed:?}\n{ran}");
        let changed_tests = changed.iter().any(|path| path.starts_with("tests/"));
        prop_assert!(ran.code == 1 || !changed_tests, "{changed:?}\n{ran}");
    }
}
