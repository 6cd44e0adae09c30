//! A value of any type, in any place, leaves a valid line readable.

use std::collections::BTreeSet;

use ordered_json::Value;

use super::streams::RECORDINGS;
use crate::claude::event::Body;
use crate::stream::{self, DetailLevel};

/// Numbers that fit no integer take another way through the parser than those that do.
const VALUES: [&str; 10] = [
    "null",
    "true",
    "7",
    "-7",
    "1.5",
    "1e999",
    r#""x""#,
    "[1.5]",
    "{}",
    r#"{"a":1.5}"#,
];

const MARK: &str = "the value to swap";

/// The JSON pointer of every value inside `value`.
fn places(value: &Value, pointer: &str, found: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(members) => members
            .iter()
            .map(|(key, child)| (key.clone(), child))
            .collect(),
        Value::Array(items) => items
            .iter()
            .take(1)
            .map(|item| ("0".into(), item))
            .collect(),
        _ => Vec::new(),
    };
    for (key, child) in children {
        let pointer = format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
        places(child, &pointer, found);
        found.push(pointer);
    }
}

/// Whether each event of `line` is damaged.
fn damage_in(line: &str) -> Vec<bool> {
    let mut found = Vec::new();
    stream::read(line.as_bytes(), DetailLevel::Evidence, |event| {
        found.push(matches!(event.body, Body::Damaged { .. }));
    })
    .unwrap();
    found
}

#[test]
fn swapping_any_value_for_any_type_neither_damages_nor_loses_its_event() {
    let mut tried = BTreeSet::new();
    for event in RECORDINGS.iter().flatten() {
        let mut pointers = Vec::new();
        places(event, "", &mut pointers);
        for pointer in pointers.iter().filter(|pointer| *pointer != "/type") {
            if !tried.insert(format!("{} {} {pointer}", event["type"], event["subtype"])) {
                continue;
            }
            let mut marked = event.clone();
            *marked.pointer_mut(pointer).unwrap() = MARK.into();
            let marked = marked.to_string();
            for value in VALUES {
                let line = marked.replace(&format!("\"{MARK}\""), value);
                assert_eq!(damage_in(&line), [false], "{line}");
            }
        }
    }
    assert!(tried.len() > 500, "{}", tried.len());
}
