//! A field's name and the steps into it, as `--get` and `--require` take them.

use std::fmt;

use serde_json::value::{RawValue, to_raw_value};

use super::{EVENT, FILES_CHANGED, Field, KeyMatching, LAST_RESULT, all_fields};
use crate::claude::names::{NamePattern, ToolPattern, same_name};
use crate::common::json::Json;
use crate::common::tally::Merge;
use crate::error::BadValue;

/// The CLI's names for what the report calls something else.
const NAMES_IN_RESULTS: [(&str, &str); 6] = [
    ("result", "answer"),
    ("is_error", "status"),
    ("subtype", "cause"),
    ("num_turns", "turns"),
    ("permission_denials", "denials"),
    ("usage", "tokens"),
];

/// How similar a mistyped name must be to a field's for that to be suggested, from 0 to 1.
const MIN_SIMILARITY: f64 = 0.8;

#[derive(Clone)]
pub struct FieldPath {
    pub field: &'static Field,
    /// The part of the path after its first dot.
    deeper: Option<String>,
}

impl FieldPath {
    /// Parses a field's path, so that a mistake shows before any input is read.
    pub fn parse(text: &str) -> Result<Self, BadValue> {
        let text = text.trim();
        if has_position_in_brackets(text) {
            return Err(BadValue::Brackets);
        }
        let field = field_of(text).ok_or_else(|| unknown(text))?;
        if text.split('.').any(str::is_empty) {
            return Err(BadValue::Empty);
        }
        if field.key_matching.has_counts() && text.contains(['(', ')']) {
            return Err(BadValue::Parentheses);
        }
        let deeper = text.split_once('.').map(|(_, deeper)| deeper.into());
        Ok(Self { field, deeper })
    }

    pub fn of_last_result() -> Self {
        Self {
            field: &LAST_RESULT,
            deeper: None,
        }
    }

    /// Parses a comma list of paths. A key may hold a comma, so the list splits only where a
    /// field's name follows.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, BadValue> {
        let mut paths: Vec<String> = Vec::new();
        for piece in text.split(',') {
            match paths.last_mut() {
                Some(path) if may_end_in_key(path) && field_of(piece).is_none() => {
                    path.push(',');
                    path.push_str(piece);
                }
                _ => paths.push(piece.into()),
            }
        }
        paths.iter().map(|path| Self::parse(path)).collect()
    }

    /// Whether this path's value may hold a tool call's input, as a result's list of denials does.
    pub fn may_hold_tool_input(&self) -> bool {
        let first_step = self
            .deeper
            .as_deref()
            .and_then(|deeper| deeper.split('.').next());
        let has_calls = matches!(
            first_step,
            None | Some("permission_denials" | "deferred_tool_use")
        );
        self.field.name == FILES_CHANGED || (self.field.name == EVENT && has_calls)
    }

    /// Returns the tool that this path looks up, if its field has counts by tool.
    pub fn tool(&self) -> Option<&str> {
        if self.field.key_matching != KeyMatching::Tools {
            return None;
        }
        self.deeper.as_deref()
    }

    /// Returns the part of the field's value that this path names, or None if that is null.
    pub fn pick(&self, whole: Json) -> Option<Box<RawValue>> {
        match (self.deeper.as_deref(), self.field.key_matching) {
            (None, _) => owned(whole),
            (Some(steps), KeyMatching::Exact) => follow(whole, &Vec::from_iter(steps.split('.'))),
            (Some(name), KeyMatching::Dotted) => owned(member_named(whole, name)),
            (Some(name), KeyMatching::Names) => {
                let pattern = NamePattern::new(name);
                sum(whole, |key| pattern.matches(key))
            }
            (Some(tool), KeyMatching::Tools) => {
                let pattern = ToolPattern::new(tool);
                sum(whole, |key| pattern.matches(key))
            }
        }
    }

    /// Returns each value that this path names: one for each item where a `*` stands for a list's
    /// items, and otherwise just one.
    pub fn pick_each(&self, whole: Json) -> Vec<Option<Box<RawValue>>> {
        let (Some(steps), true) = (&self.deeper, self.has_star_step()) else {
            return vec![self.pick(whole)];
        };
        let mut found = vec![whole];
        for step in steps.split('.') {
            let next = |json| items_for(json, step).unwrap_or_else(|| vec![step_into(json, step)]);
            found = found.into_iter().flat_map(next).collect();
        }
        found.into_iter().map(owned).collect()
    }

    pub fn has_star_step(&self) -> bool {
        let has_star = |steps: &String| steps.split('.').any(|step| step == "*");
        self.field.key_matching == KeyMatching::Exact && self.deeper.as_ref().is_some_and(has_star)
    }
}

fn owned(json: Json) -> Option<Box<RawValue>> {
    if json.is_absent_or_null() {
        return None;
    }
    RawValue::from_string(json.as_str().into()).ok()
}

fn follow(mut json: Json, mut steps: &[&str]) -> Option<Box<RawValue>> {
    while let Some(step) = steps.split_off_first() {
        if let Some(items) = items_for(json, step) {
            let each = items.into_iter().map(|item| follow(item, steps));
            return to_raw_value(&Vec::from_iter(each)).ok();
        }
        json = step_into(json, step);
    }
    owned(json)
}

/// Returns the items of a list, if `step` stands for all of them.
fn items_for<'a>(json: Json<'a>, step: &str) -> Option<Vec<Json<'a>>> {
    (step == "*" && json.is_array()).then(|| json.filter_items(Some))
}

impl fmt::Display for FieldPath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.deeper {
            Some(deeper) => write!(out, "{}.{deeper}", self.field.name),
            None => out.write_str(self.field.name),
        }
    }
}

/// The top-level field that `path` starts with.
pub fn field_of(path: &str) -> Option<&'static Field> {
    let name = path.trim().split('.').next()?;
    all_fields().find(|field| field.name == name)
}

fn may_end_in_key(path: &str) -> bool {
    path.contains('.') && field_of(path).is_some_and(|field| !field.key_matching.has_counts())
}

/// Whether `path` is like jq's `findings[0]`, which here would be a key that is never found.
fn has_position_in_brackets(path: &str) -> bool {
    let mut bracketed = path
        .split('[')
        .skip(1)
        .filter_map(|rest| rest.split_once(']'));
    bracketed.any(|(inside, _)| inside.parse::<i64>().is_ok())
}

fn sum(table: Json, is_wanted: impl Fn(&str) -> bool) -> Option<Box<RawValue>> {
    let mut sum = 0u64;
    table.each_member(|name, count| {
        if is_wanted(name) {
            sum.merge(count.count().unwrap_or(0));
        }
    });
    to_raw_value(&sum).ok()
}

/// Returns the member of `table` with exactly this name, or else with it in another letter case.
fn member_named<'a>(table: Json<'a>, name: &str) -> Json<'a> {
    let mut found = table.field(name);
    table.each_member(|key, value| {
        if !found.is_present() && same_name(key, name) {
            found = value;
        }
    });
    found
}

fn step_into<'a>(json: Json<'a>, step: &str) -> Json<'a> {
    match step.parse() {
        Ok(position) if json.is_array() => json.item(position),
        _ => json.field(step),
    }
}

fn unknown(path: &str) -> BadValue {
    // A path in the style of jq starts with a dot.
    let typed = path
        .split('.')
        .find(|name| !name.is_empty())
        .unwrap_or_default();
    let typed = typed.trim().to_lowercase();
    let known: Vec<_> = all_fields().map(|field| field.name).collect();
    let spellings = known
        .iter()
        .map(|name| (*name, *name))
        .chain(NAMES_IN_RESULTS);
    let likely = spellings
        .map(|(spelling, name)| (strsim::jaro_winkler(&typed, spelling), name))
        .filter(|(likeness, _)| *likeness > MIN_SIMILARITY)
        .max_by(|one, other| one.0.total_cmp(&other.0))
        .map(|(_, name)| name);
    BadValue::UnknownField { likely, known }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::common::json::first_value;

    fn pick(path: &str, json: &str) -> Option<String> {
        FieldPath::parse(path)
            .unwrap()
            .pick(first_value(json).unwrap())
            .map(|found| Json::from(&*found).to_plain_text())
    }

    fn list(text: &str) -> Vec<String> {
        FieldPath::parse_list(text)
            .unwrap()
            .iter()
            .map(FieldPath::to_string)
            .collect()
    }

    #[test]
    fn steps_go_by_key_or_position() {
        let output = r#"{"a":[{"b":"x\n"},null],"0":[1]}"#;
        let found = |steps| pick(&format!("structured_output.{steps}"), output);
        assert_eq!(found("a.0.b").unwrap(), "x\n");
        assert_eq!(found("0").unwrap(), "[1]");
        assert_eq!(
            ["a.1", "a.2", "A", "a.0.b.c"].map(found),
            [const { None }; 4]
        );
    }

    #[test]
    fn a_star_gives_a_list_of_what_follows_it_in_each_item() {
        let output = r#"{"a":[{"b":[1,2]},{"c":3}],"*":4}"#;
        let found = |steps| pick(&format!("structured_output.{steps}"), output).unwrap();
        assert_eq!(
            ["a.*.c", "a.*.b.*", "*"].map(found),
            ["[null,3]", "[[1,2],null]", "4"]
        );
    }

    #[test]
    fn a_table_has_a_count_for_any_name() {
        assert_eq!(pick("tools.task", r#"{"Agent":2}"#).unwrap(), "2");
        assert_eq!(pick("skills.task", r#"{"Agent":2}"#).unwrap(), "0");
        assert_eq!(pick("subagents.a.b", r#"{"A.B":3}"#).unwrap(), "3");
    }

    #[test]
    fn a_comma_splits_only_before_a_field() {
        assert_eq!(
            list("structured_output.a,b,tokens.input,turns"),
            ["structured_output.a,b", "tokens.input", "turns"]
        );
    }

    #[test]
    fn a_comma_always_splits_after_a_name_in_a_table() {
        assert_eq!(
            list(" tools.Bash , tokens.input, turns"),
            ["tools.Bash", "tokens.input", "turns"]
        );
        assert!(FieldPath::parse_list("tools.Bash,Read").is_err());
    }

    #[test]
    fn wildcards_and_servers_add_up() {
        let tools = r#"{"Bash":1,"mcp__a__x":2,"mcp__a__y":4,"mcp__ab__x":8}"#;
        let count = |name| pick(&format!("tools.{name}"), tools).unwrap();
        assert_eq!(
            ["*", "MCP__a", "mcp__a__*", "mcp__*", "mcp"].map(count),
            ["15", "6", "6", "14", "0"]
        );
        assert_eq!(
            pick("subagents.*:a", r#"{"p:A":1,"q:a":2,"a":4}"#).unwrap(),
            "3"
        );
    }

    #[test]
    fn a_mistake_is_named() {
        let error = |text| FieldPath::parse(text).err().unwrap();
        assert!(matches!(error("models[0]"), BadValue::Brackets));
        assert!(matches!(error("tools.Bash(ls)"), BadValue::Parentheses));
        assert!(matches!(error("tokens..input"), BadValue::Empty));
        assert!(matches!(
            error(".result"),
            BadValue::UnknownField {
                likely: Some("answer"),
                ..
            }
        ));
        assert!(matches!(
            error("xyz"),
            BadValue::UnknownField { likely: None, .. }
        ));
    }
}
