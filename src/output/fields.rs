//! The report's public fields, which `--json` prints and `--get` picks from.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::gate::{Gates, Verdict};
use crate::json::{Json, quote};
use crate::report::{Report, Table, Tokens, same_name, tool_name};

enum Value<'a> {
    Text(Cow<'a, str>),
    /// Compact JSON.
    Json(Cow<'a, str>),
    /// A table in which a missing name counts 0.
    Counts(Table),
}

/// In the order printed; a value of `None` is null. Scripts rely on these names: only add to them.
pub struct Fields<'a>(Vec<(&'static str, Option<Value<'a>>)>);

impl<'a> Fields<'a> {
    pub fn new(file: Option<&'a str>, report: &'a Report, verdict: &Verdict) -> Self {
        let outcome = &report.outcome;
        let warnings = verdict.warnings.iter().map(|warning| finding(warning.code.name(), &warning.message));
        let failures = verdict.failures.iter().map(|failure| finding(failure.gate, &failure.message));
        Self(vec![
            ("file", text(file)),
            ("status", text(Some(outcome.status.name()))),
            ("exit_status", json(Some(verdict.exit.code()))),
            ("reason", text(outcome.reason.as_ref())),
            ("answer", text(outcome.answer.as_ref())),
            ("structured_output", outcome.structured_output.as_ref().map(|json| Value::Json(json.into()))),
            ("last_message", text(outcome.last_message.as_ref())),
            ("mode", text(report.mode())),
            ("subagents", counts(report.subagents.clone())),
            ("denials", json(report.denials.count())),
            ("results", json(Some(report.results))),
            ("subagents_refused", counts(report.subagents_refused())),
            ("denied_tools", counts(report.denied_tools())),
            ("session_id", text(outcome.session_id.as_ref())),
            ("version", text(outcome.identity.version.as_ref())),
            ("model", text(outcome.identity.model.as_ref())),
            ("analytics_disabled", json(outcome.identity.analytics_disabled)),
            ("cost_usd", json(outcome.cost_usd)),
            ("turns", json(report.turns)),
            ("tokens", json(outcome.tokens.map(tokens_json))),
            ("subagent_tokens", json(report.subagent_tokens.as_ref().map(table_json))),
            ("api_error_status", json(outcome.api_error_status)),
            ("resets_at", json(outcome.resets_at)),
            ("warnings", json(Some(list(warnings)))),
            ("failures", json(Some(list(failures)))),
        ])
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        for (position, (name, value)) in self.0.iter().enumerate() {
            write!(out, "{}\"{name}\":", if position == 0 { '{' } else { ',' })?;
            match value {
                None => out.write_all(b"null")?,
                Some(Value::Text(text)) => serde_json::to_writer(&mut *out, text)?,
                Some(Value::Json(json)) => out.write_all(json.as_bytes())?,
                Some(Value::Counts(table)) => out.write_all(table_json(table).as_bytes())?,
            }
        }
        out.write_all(b"}\n")
    }

    /// A string raw and anything else as compact JSON; none for null.
    pub fn get(&self, path: &str) -> Option<Cow<'_, str>> {
        let (name, deeper) = split(path);
        let (_, value) = self.0.iter().find(|(field, _)| *field == name)?;
        match (value.as_ref()?, deeper) {
            (Value::Text(text), None) => Some(Cow::Borrowed(text)),
            (Value::Text(_), Some(_)) => None,
            (Value::Counts(table), None) => Some(table_json(table).into()),
            (Value::Counts(table), Some(entry)) => {
                let entry = if name == "denied_tools" { tool_name(entry.into()) } else { entry.into() };
                let matching = table.iter().filter(|(name, _)| same_name(name, &entry));
                Some(matching.map(|(_, count)| *count).fold(0, u64::saturating_add).to_string().into())
            }
            (Value::Json(json), _) => {
                let steps = deeper.into_iter().flat_map(|path| path.split('.'));
                let found = steps.fold(Json::from_valid(json), step_into);
                (!found.is_absent_or_null()).then(|| found.str().unwrap_or_else(|| found.compact().into()))
            }
        }
    }
}

/// Checks the argument of `--get` before any input is read.
pub fn check_path(path: &str) -> Result<String, String> {
    let report = Report::default();
    let fields = Fields::new(None, &report, &Gates::default().judge(&report));
    let names: Vec<_> = fields.0.iter().map(|(name, _)| *name).collect();
    if !names.contains(&split(path).0) {
        Err(format!("the fields are {}", names.join(", ")))
    } else if path.split('.').any(str::is_empty) {
        Err("a name after a dot is empty".into())
    } else {
        Ok(path.into())
    }
}

fn split(path: &str) -> (&str, Option<&str>) {
    path.split_once('.').map_or((path, None), |(name, deeper)| (name, Some(deeper)))
}

fn step_into<'a>(json: Json<'a>, step: &str) -> Json<'a> {
    let (mut found, mut position) = (json.field(step), 0);
    let wanted = step.parse::<usize>().ok();
    json.each_item(|item| {
        if wanted == Some(position) {
            found = item;
        }
        position += 1;
    });
    found
}

fn text<'a>(text: Option<impl Into<Cow<'a, str>>>) -> Option<Value<'a>> {
    text.map(|text| Value::Text(text.into()))
}

fn json(json: Option<impl ToString>) -> Option<Value<'static>> {
    json.map(|json| Value::Json(json.to_string().into()))
}

fn counts(table: Option<Table>) -> Option<Value<'static>> {
    table.map(Value::Counts)
}

fn table_json(table: &Table) -> String {
    serde_json::to_string(table).unwrap_or_default()
}

fn tokens_json(Tokens { input, output, cache_read, cache_creation }: Tokens) -> String {
    format!(r#"{{"input":{input},"output":{output},"cache_read":{cache_read},"cache_creation":{cache_creation}}}"#)
}

fn finding(code: &str, message: &str) -> String {
    format!(r#"{{"code":{},"message":{}}}"#, quote(code), quote(message))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(","))
}
