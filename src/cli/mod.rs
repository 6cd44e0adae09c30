//! Parses the arguments into a validated [`Config`].

mod options;

use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;

use crate::audit::Rule;
use crate::claude::names::ToolPattern;
use crate::error::Error;
use crate::output::{Output, Style, When};
use crate::report::fields::{DENIED_TOOLS, EVENT, FILES_CHANGED, FieldPath, INIT, STARTED_AT};
use crate::run::{CallsKept, Retention};
use crate::stream::DetailLevel;
use crate::sys::terminal::{Stream, is_terminal};
use crate::verdict::Gates;
use options::{Options, generate, with_safe_suggestion};

pub struct Config {
    /// The input files, of which there are none when stdin is read.
    pub files: Vec<PathBuf>,
    pub idle_timeout: Option<Duration>,
    pub gates: Gates,
    pub style: Style,
    /// What each session must keep for these options, beyond what every verdict needs.
    pub retention: Retention,
    /// How much of each event must be decoded for these options.
    pub detail: DetailLevel,
}

fn retention(style: &Style, gates: &Gates) -> Retention {
    let names = |field| names_field(field, style, gates);
    let lists_calls = style.output.lists_calls() || style.output.lists_denials();
    // In old logs, only tool results show when a session began.
    let reads_results = matches!(style.output, Output::Json) || names(STARTED_AT);
    let calls = if lists_calls || gates.rules().next().is_some() || gates.lists_changed_files {
        CallsKept::All
    } else if style.trace || reads_results || names(DENIED_TOOLS) {
        CallsKept::Open
    } else {
        CallsKept::Latest
    };
    let tools_with_arguments = gates.rules().flat_map(Rule::tools_with_arguments);
    Retention {
        calls,
        tools_with_arguments: tools_with_arguments.map(ToolPattern::new).collect(),
        full_text: matches!(style.output, Output::CallsAsJson),
        init_event: names(INIT),
        result_event: names(EVENT),
    }
}

fn detail(style: &Style, retention: &Retention) -> DetailLevel {
    match retention.calls {
        CallsKept::Latest => DetailLevel::Evidence,
        _ if retention.full_text || (style.trace && !style.checks.is_empty()) => {
            DetailLevel::Outputs
        }
        CallsKept::Open => DetailLevel::Calls,
        CallsKept::All => DetailLevel::ValidatedCalls,
    }
}

fn names_field(name: &str, style: &Style, gates: &Gates) -> bool {
    let mut paths = style.output.paths().iter().chain(gates.paths());
    paths.any(|path| path.field.name == name)
}

pub enum Request {
    Filter(Box<Config>),
    /// The help, the version, a man page or completions, to be printed as they are.
    Print(String),
}

pub fn parse() -> Result<Request, Error> {
    let options = match Options::try_parse() {
        Ok(options) => options,
        Err(error) if error.use_stderr() => return Err(Error::Usage(with_safe_suggestion(error))),
        Err(help) => return Ok(Request::Print(help.to_string())),
    };
    if let Some(document) = options.generate {
        return Ok(Request::Print(generate(document)));
    }
    options.gates.validate()?;
    let output = output(&options)?;
    let Options {
        files,
        idle_timeout,
        mut gates,
        each_session,
        trace,
        progress,
        verbose,
        ..
    } = options;
    if files.is_empty() && is_terminal(Stream::Stdin) {
        return Err(Error::TerminalOnStdin);
    }
    let progress = progress.unwrap_or(When::Auto);
    let style = Style {
        output,
        several_files: files.len() > 1,
        each_session,
        trace,
        progress,
        verbose,
        checks: gates.checks(),
        accepted: gates.accepted(),
    };
    gates.lists_changed_files = names_field(FILES_CHANGED, &style, &gates);
    let retention = retention(&style, &gates);
    Ok(Request::Filter(Box::new(Config {
        detail: detail(&style, &retention),
        retention,
        files,
        idle_timeout,
        gates,
        style,
    })))
}

fn output(options: &Options) -> Result<Output, Error> {
    let wrong_output = if options.each_session {
        Error::OutputForSessions
    } else if options.files.len() > 1 {
        Error::OutputForFiles
    } else {
        return Ok(chosen_output(options));
    };
    match chosen_output(options) {
        Output::Answer if options.each_session => Ok(Output::Summary),
        Output::Field(path) if !options.event => Ok(Output::Row(vec![path])),
        output @ (Output::Summary
        | Output::Json
        | Output::Row(_)
        | Output::Object(_)
        | Output::Markdown
        | Output::Nothing) => Ok(output),
        output if (output.lists_calls() || output.lists_denials()) && !options.each_session => {
            Ok(output)
        }
        _ => Err(wrong_output),
    }
}

/// Returns the output that the options ask for. `clap` allows only one, except for `-j` with `-g`,
/// `--calls` or `--denials`.
fn chosen_output(options: &Options) -> Output {
    match &options.get.concat()[..] {
        [] if options.summary => Output::Summary,
        [] if options.json && options.calls => Output::CallsAsJson,
        [] if options.json && options.denials => Output::DenialsAsJson,
        [] if options.json => Output::Json,
        [] if options.markdown => Output::Markdown,
        [] if options.text => Output::Text,
        [] if options.calls => Output::Calls,
        [] if options.denials => Output::Denials,
        [] if options.count => Output::Count,
        [] if options.event => Output::Field(FieldPath::of_last_result()),
        [] if options.quiet => Output::Nothing,
        [] => Output::Answer,
        paths if options.json => Output::Object(paths.to_vec()),
        [only] => Output::Field(only.clone()),
        paths => Output::Row(paths.to_vec()),
    }
}
