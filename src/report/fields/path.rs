//! A field's name and the steps into it, as `--get` and `--require` take them.

use std::fmt;

use super::{FIELDS, Kind, Reader};
use crate::claude::names::{same_name, same_tool};
use crate::error::BadValue;
use crate::report::{Count, Merge, Report};
use crate::stream::json::Json;
use crate::verdict::Verdict;

/// The CLI's names for what the report calls something else.
const NAMES_IN_RESULTS: [(&str, &str); 6] = [
    ("result", "answer"),
    ("is_error", "status"),
    ("subtype", "cause"),
    ("num_turns", "turns"),
    ("permission_denials", "denials"),
    ("usage", "tokens"),
];

#[derive(Clone)]
pub struct Path {
    name: &'static str,
    kind: Kind,
    read: Reader,
    deeper: Option<String>,
}

impl Path {
    /// Checks `text` before any input is read.
    pub fn parse(text: &str) -> Result<Self, BadValue> {
        let (name, deeper) = text
            .split_once('.')
            .map_or((text, None), |(name, deeper)| (name, Some(deeper)));
        let is_position = |rest: &str| {
            rest.split_once(']')
                .is_some_and(|(inside, _)| inside.parse::<i64>().is_ok())
        };
        if text.split('[').skip(1).any(is_position) {
            return Err(BadValue::Brackets);
        }
        let &(name, kind, read) = FIELDS
            .iter()
            .find(|field| field.0 == name)
            .ok_or_else(|| unknown(text))?;
        if text.split('.').any(str::is_empty) {
            return Err(BadValue::Empty);
        }
        Ok(Self {
            name,
            kind,
            read,
            deeper: deeper.map(Into::into),
        })
    }

    /// A key may hold a comma, so one splits only where a field's name follows.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, BadValue> {
        let mut paths: Vec<String> = Vec::new();
        for piece in text.split(',') {
            match paths.last_mut() {
                Some(path) if path.contains('.') && !starts_with_field(piece) => {
                    path.extend([",", piece])
                }
                _ => paths.push(piece.into()),
            }
        }
        paths.iter().map(|path| Self::parse(path)).collect()
    }

    pub fn depends_on_gates(&self) -> bool {
        self.kind == Kind::Judged
    }

    /// A string as it is, and anything else as compact JSON. Null is unknown.
    pub fn get(&self, report: &Report, verdict: &Verdict) -> Count<String> {
        (self.read)(report, verdict).and_then(|json| self.pick(Json::from(&*json)))
    }

    fn pick(&self, whole: Json) -> Option<String> {
        let found = match (self.deeper.as_deref(), self.kind) {
            (None, _) => whole,
            (Some(name), Kind::Names) => return Some(count_of(whole, |key| same_name(key, name))),
            (Some(tool), Kind::Tools) => return Some(count_of(whole, |key| same_tool(key, tool))),
            (Some(steps), _) => steps.split('.').fold(whole, step_into),
        };
        (!found.is_absent_or_null()).then(|| found.str().unwrap_or(found.as_str().into()).into())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)?;
        self.deeper
            .iter()
            .try_for_each(|deeper| write!(out, ".{deeper}"))
    }
}

fn starts_with_field(text: &str) -> bool {
    FIELDS
        .iter()
        .any(|field| text.split('.').next() == Some(field.0))
}

fn count_of(table: Json, is_wanted: impl Fn(&str) -> bool) -> String {
    let mut sum = 0u64;
    table.each_member(|name, count| {
        sum.merge(count.count().filter(|_| is_wanted(name)).unwrap_or(0))
    });
    sum.to_string()
}

fn step_into<'a>(json: Json<'a>, step: &str) -> Json<'a> {
    step.parse()
        .ok()
        .filter(|_| json.is_array())
        .map_or_else(|| json.field(step), |position| json.item(position))
}

fn unknown(path: &str) -> BadValue {
    // A path in the style of jq starts with a dot.
    let typed = path
        .split('.')
        .find(|name| !name.is_empty())
        .unwrap_or_default()
        .trim()
        .to_lowercase();
    let known: Vec<_> = FIELDS.iter().map(|field| field.0).collect();
    let spellings = known
        .iter()
        .map(|name| (*name, *name))
        .chain(NAMES_IN_RESULTS);
    let likeness = spellings.map(|(spelling, name)| (strsim::jaro_winkler(&typed, spelling), name));
    let likely = likeness
        .filter(|(score, _)| *score > 0.8)
        .max_by(|one, other| one.0.total_cmp(&other.0));
    BadValue::UnknownField {
        likely: likely.map(|(_, name)| name),
        known,
    }
}
