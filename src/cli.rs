//! Parses the arguments into a validated [`Config`].

use std::path::PathBuf;
use std::time::Duration;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgAction, ArgGroup, CommandFactory, Parser, ValueEnum, ValueHint};

use crate::audit::Rule;
use crate::claude::names::ToolPattern;
use crate::error::{BadValue, Error};
use crate::output::{Output, Style, When};
use crate::report::fields::{DENIED_TOOLS, EVENT, FILES_CHANGED, FieldPath, INIT, STARTED_AT};
use crate::run::{CallsKept, Retention};
use crate::stream::DetailLevel;
use crate::sys::terminal::{Stream, is_terminal};
use crate::verdict::Gates;

const TEMPLATE: &str = "{about}

Usage: claude -p ... --output-format stream-json --verbose | {name}
       {name} [OPTIONS] [FILE]...

{all-args}{after-help}";

const LONG_HELP: &str = "\
Gates repeat and, except for --require, take comma lists. What the input cannot
show is unknown, and fails a gate.
Several files need -s, -j, -g, -q, --markdown, --calls or --denials.

Exit status (the first of 2, 4, 3, 5, 1 that applies):
  0  ok: the run finished, and every gate passed
  1  ok, but a gate failed, or the one field of --get is null
  2  bad usage, unreadable input, or a failed write
  3  error: the last result is an error
  4  incomplete: there is no final result
  5  retryable: a rate or usage limit, or a failing API or network

Examples:
  cc-last-result --require-no-denials --forbid fork run.jsonl > review.md
  cc-last-result --require structured_output.approved=true run.jsonl
  cc-last-result --require-passing pytest --forbid-call 'git push' run.jsonl
  cc-last-result --trace run.jsonl
  cc-last-result --each-session --markdown logs/*.jsonl
  cc-last-result --each-session -g started_at,status,cost_usd cron.jsonl

Fields, warning codes and recipes: cc-last-result --generate man | man -l -";

#[derive(Parser)]
#[command(
    version,
    about = "Print the final answer of a Claude Code run; exit nonzero if it went wrong.",
    help_template = TEMPLATE,
    after_long_help = LONG_HELP,
    // A wrapper's default can then be overridden.
    args_override_self = true,
    disable_help_flag = true,
    disable_version_flag = true,
    group = ArgGroup::new("output"),
)]
struct Options {
    /// Print a summary line
    #[arg(short, long, group = "output", help_heading = PRINT)]
    summary: bool,
    /// Print fields of the report; several make a row
    #[arg(short, long, group = "output", help_heading = PRINT)]
    #[arg(value_name = "FIELD", value_parser = FieldPath::parse_list, value_hint = ValueHint::Other)]
    get: Vec<Paths>,
    /// Print the report, or -g or --calls, as JSON
    #[arg(short, long, help_heading = PRINT)]
    #[arg(conflicts_with_all = ["summary", "text", "markdown", "count", "event", "quiet"])]
    json: bool,
    /// Print a table of runs for people to read
    #[arg(long, group = "output", help_heading = PRINT)]
    markdown: bool,
    /// Print all that the model says, as it arrives
    #[arg(long, group = "output", help_heading = PRINT)]
    text: bool,
    /// Print a row for each tool call, with its outcome
    #[arg(long, group = "output", help_heading = PRINT)]
    calls: bool,
    /// Print a row for each denied tool call
    #[arg(long, group = "output", help_heading = PRINT)]
    denials: bool,
    /// Print the number of results
    #[arg(short, long, group = "output", help_heading = PRINT)]
    count: bool,
    /// Print the last result event as one JSON line
    #[arg(long, group = "output", help_heading = PRINT)]
    event: bool,
    /// Print nothing but warnings and errors
    #[arg(short, long, group = "output", help_heading = PRINT)]
    quiet: bool,

    #[command(flatten, next_help_heading = "Gates")]
    gates: Gates,

    /// Show the run step by step
    #[arg(long, help_heading = WATCH)]
    trace: bool,
    /// Show progress: auto (default), always, never
    #[arg(long, value_name = "WHEN", hide_possible_values = true, help_heading = WATCH)]
    progress: Option<When>,
    /// Show the summary line
    #[arg(short, long, help_heading = WATCH)]
    verbose: bool,

    /// Saved runs, each judged alone; - is stdin
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = READ)]
    files: Vec<PathBuf>,
    /// Judge every session of a log, not just the last
    #[arg(long, help_heading = READ)]
    each_session: bool,
    /// Stop reading after this long without input
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[arg(value_hint = ValueHint::Other, help_heading = READ)]
    idle_timeout: Option<Duration>,

    /// Print man, or bash, zsh or fish completions
    #[arg(long, value_name = "WHAT", hide_possible_values = true, help_heading = HELP)]
    generate: Option<Document>,
    /// Print help; --help adds statuses and examples
    #[arg(short, long, action = ArgAction::Help, help_heading = HELP)]
    help: Option<bool>,
    /// Print the version
    #[arg(short = 'V', long, action = ArgAction::Version, help_heading = HELP)]
    version: Option<bool>,
}

const PRINT: &str = "In place of the answer";
const WATCH: &str = "Watching, on stderr";
const READ: &str = "Input";
const HELP: &str = "Help";

/// The value of one `--get`. It has a name so that `clap` does not take it for several values.
type Paths = Vec<FieldPath>;

#[derive(Clone, Copy, ValueEnum)]
enum Document {
    Man,
    Bash,
    Zsh,
    Fish,
}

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
    /// The help, the version, the man page or completions, to be printed as they are.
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

/// Replaces `clap`'s suggestion for an unknown option. It would correct `--no-denials` to
/// `--denials`, which is no gate and exits 0. So only a slip of one letter, or the start of a name,
/// is corrected to such an option.
fn with_safe_suggestion(mut error: clap::Error) -> clap::Error {
    let (ErrorKind::UnknownArgument, Some(ContextValue::String(typed))) =
        (error.kind(), error.get(ContextKind::InvalidArg))
    else {
        return error;
    };
    let typed = typed.trim_start_matches('-').to_lowercase();
    let is_slip =
        |option: &str| option.starts_with(&typed) || strsim::osa_distance(option, &typed) <= 1;
    if let Some(ContextValue::String(suggested)) = error.get(ContextKind::SuggestedArg)
        && is_slip(suggested.trim_start_matches('-'))
    {
        return error;
    }
    error.remove(ContextKind::SuggestedArg);
    error.remove(ContextKind::Suggested);
    if let Some(gate) = Gates::likeliest_option(&typed) {
        error.insert(ContextKind::SuggestedArg, ContextValue::String(gate));
    }
    error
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

fn seconds(text: &str) -> Result<Duration, BadValue> {
    match text.parse().map(Duration::try_from_secs_f64) {
        Ok(Ok(duration)) if !duration.is_zero() => Ok(duration),
        _ => Err(BadValue::NotSeconds),
    }
}

fn generate(document: Document) -> String {
    let shell = match document {
        Document::Man => return include_str!("../man/cc-last-result.1").into(),
        Document::Bash => clap_complete::Shell::Bash,
        Document::Zsh => clap_complete::Shell::Zsh,
        Document::Fish => clap_complete::Shell::Fish,
    };
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut Options::command(),
        env!("CARGO_BIN_NAME"),
        &mut script,
    );
    String::from_utf8_lossy(&script).into_owned()
}
