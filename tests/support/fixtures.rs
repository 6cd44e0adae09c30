//! The recordings in `tests/fixtures`.

use std::fs;
use std::path::{Path, PathBuf};

use ordered_json::Value;

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

/// Every recording, as `VERSION/FILE`, sorted.
pub fn names() -> Vec<String> {
    let entries = |path: &Path| {
        fs::read_dir(path)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect::<Vec<_>>()
    };
    let files = entries(&folder())
        .into_iter()
        .filter(|path| path.is_dir())
        .flat_map(|version| entries(&version));
    let mut names: Vec<_> = files
        .map(|path| path.strip_prefix(folder()).unwrap().display().to_string())
        .map(|name| name.replace(std::path::MAIN_SEPARATOR, "/"))
        .collect();
    names.sort();
    names
}

/// The version may be left out of `name` when it is 2.1.302, and the extension when it is `.jsonl`.
pub fn path(name: &str) -> PathBuf {
    let path = folder()
        .join(if name.contains('/') { "" } else { "2.1.302" })
        .join(name);
    if path.is_file() {
        path
    } else {
        path.with_extension("jsonl")
    }
}

pub fn bytes(name: &str) -> Vec<u8> {
    fs::read(path(name)).unwrap()
}

/// The recordings one after another, as in a log that each was appended to.
pub fn log(names: &[&str]) -> Vec<u8> {
    names.iter().flat_map(|name| bytes(name)).collect()
}

pub fn events(name: &str) -> Vec<Value> {
    // serde_json cannot hold the one recording with a lone surrogate.
    let text = String::from_utf8(bytes(name))
        .unwrap()
        .replace(r"\ud83d here", "\u{fffd} here");
    let values = text
        .split('\n')
        .filter_map(|line| ordered_json::from_str(line).ok());
    values
        .flat_map(|value| {
            if let Value::Array(events) = value {
                events
            } else {
                vec![value]
            }
        })
        .collect()
}
