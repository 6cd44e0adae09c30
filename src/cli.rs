//! Arguments to a validated [`Config`].

use std::path::PathBuf;

use clap::{ArgAction, ArgGroup, CommandFactory, Parser, ValueEnum, ValueHint};

use crate::gate::Gates;
use crate::output::fields;
use crate::terminal::{Stream, is_terminal};
use crate::warning::Code;

const USAGE: &str = "claude -p PROMPT --output-format stream-json --verbose | cc-last-result";

const TEMPLATE: &str = "{about}

Usage: claude -p ... --output-format stream-json --verbose | {name}
       {name} [OPTIONS] [FILE]...
{options}{after-help}";

const LONG_HELP: &str = "\
Gates repeat, take comma lists and ignore letter case. They fail on what the
input cannot show. FILE may be - for stdin; several need -s, -j or -q.

Exit status (the first of 2, 4, 3, 5, 1 that applies):
  0  ok: the run finished, and every gate passed
  1  ok, but a gate failed, or --get found null
  2  bad usage, unreadable input, or a failed write
  3  error: the last result is an error
  4  incomplete: there is no final result
  5  retryable: a rate or usage limit, or a failing API

Examples:
  cc-last-result --require-no-denials --forbid fork run.jsonl > review.md
  cc-last-result --get structured_output.verdict run.jsonl
  cc-last-result --summary logs/*.jsonl

Fields, warning codes and recipes: cc-last-result --generate man | man -l -";

#[derive(Parser)]
#[command(
    version,
    about = "Print the final answer of a Claude Code run; exit nonzero if it went wrong.",
    help_template = TEMPLATE,
    after_long_help = LONG_HELP,
    disable_help_flag = true,
    group = ArgGroup::new("output"),
)]
struct Arguments {
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,

    /// Print a summary line in place of the answer
    #[arg(short, long, group = "output")]
    summary: bool,
    /// Print the number of results
    #[arg(short, long, group = "output")]
    count: bool,
    /// Print the report as one JSON line
    #[arg(short, long, group = "output")]
    json: bool,
    /// Print one field of the report; dots go deeper
    #[arg(short, long, group = "output", value_name = "FIELD", value_parser = fields::check_path, value_hint = ValueHint::Other)]
    get: Option<String>,
    /// Print the last result event as one JSON line
    #[arg(long, group = "output")]
    event: bool,
    /// Print nothing but warnings and errors
    #[arg(short, long, group = "output")]
    quiet: bool,

    /// Fail if a tool call was denied
    #[arg(long)]
    require_no_denials: bool,
    /// Accept denials of TOOL
    #[arg(long, value_name = "TOOL", value_delimiter = ',', value_parser = name, value_hint = ValueHint::Other)]
    allow_denied: Vec<String>,
    /// Fail if a subagent of TYPE ran
    #[arg(long, value_name = "TYPE", value_delimiter = ',', value_parser = name, value_hint = ValueHint::Other)]
    forbid: Vec<String>,
    /// Fail unless a subagent of TYPE ran
    #[arg(long, value_name = "TYPE", value_delimiter = ',', value_parser = name, value_hint = ValueHint::Other)]
    require_subagent: Vec<String>,
    /// Fail on any other permission mode
    #[arg(long, value_name = "MODE", value_delimiter = ',', value_parser = name, value_hint = ValueHint::Other)]
    require_mode: Vec<String>,
    /// Fail on the warning CODE
    #[arg(long, value_name = "CODE", value_delimiter = ',', ignore_case = true, hide_possible_values = true)]
    fail_on: Vec<Code>,

    /// Also write the summary to stderr
    #[arg(short, long)]
    verbose: bool,
    /// Show progress: auto (default), always, never
    #[arg(long, value_name = "WHEN", hide_possible_values = true)]
    progress: Option<When>,
    /// Print man, or bash, zsh or fish completions
    #[arg(long, value_name = "WHAT", hide_possible_values = true)]
    generate: Option<Document>,
    /// Print help; --help adds statuses and examples
    #[arg(short, long, action = ArgAction::Help)]
    help: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum When {
    Auto,
    Always,
    Never,
}

#[derive(Clone, Copy, ValueEnum)]
enum Document {
    Man,
    Bash,
    Zsh,
    Fish,
}

#[derive(PartialEq)]
pub enum Output {
    Answer,
    Summary,
    Count,
    Json,
    Field(String),
    Event,
    Nothing,
}

pub struct Config {
    /// Empty for stdin.
    pub files: Vec<PathBuf>,
    pub output: Output,
    pub gates: Gates,
    pub verbose: bool,
    pub progress: When,
}

pub enum Request {
    Filter(Config),
    /// Help, the version, the man page or completions.
    Print(String),
}

/// The error is a message for the user.
pub fn parse() -> Result<Request, String> {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => return Err(on_one_line(&error)),
        Err(help) => return Ok(Request::Print(help.to_string())),
    };
    if let Some(document) = arguments.generate {
        return Ok(Request::Print(generate(document)));
    }
    let outputs = [
        arguments.summary.then_some(Output::Summary),
        arguments.count.then_some(Output::Count),
        arguments.json.then_some(Output::Json),
        arguments.get.map(Output::Field),
        arguments.event.then_some(Output::Event),
        arguments.quiet.then_some(Output::Nothing),
    ];
    let output = outputs.into_iter().flatten().next().unwrap_or(Output::Answer);
    if arguments.files.len() > 1 && !matches!(output, Output::Summary | Output::Json | Output::Nothing) {
        return Err("several files need --summary, --json or --quiet".into());
    }
    if arguments.files.is_empty() && is_terminal(Stream::Stdin) {
        return Err(format!("stdin is a terminal; name a FILE, or pipe a run in: {USAGE}"));
    }
    Ok(Request::Filter(Config {
        files: arguments.files,
        output,
        gates: Gates {
            require_no_denials: arguments.require_no_denials,
            allow_denied: arguments.allow_denied,
            forbid: arguments.forbid,
            require_subagent: arguments.require_subagent,
            require_mode: arguments.require_mode,
            fail_on: arguments.fail_on,
        },
        verbose: arguments.verbose,
        progress: arguments.progress.unwrap_or(When::Auto),
    }))
}

/// An empty name is most often an unset shell variable, and would make its gate pass.
fn name(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("the name is empty"),
        name => Ok(name.to_owned()),
    }
}

fn on_one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text.trim_start_matches("error: ").lines().map(str::trim).filter(|line| !line.is_empty());
    let cause: Vec<_> = lines.take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more")).collect();
    format!("{}; see --help", cause.join("; "))
}

fn generate(document: Document) -> String {
    let shell = match document {
        Document::Man => return include_str!("../man/cc-last-result.1").into(),
        Document::Bash => clap_complete::Shell::Bash,
        Document::Zsh => clap_complete::Shell::Zsh,
        Document::Fish => clap_complete::Shell::Fish,
    };
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), env!("CARGO_BIN_NAME"), &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
