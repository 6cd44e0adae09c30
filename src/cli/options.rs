//! The options and their help, from which the completions are made too.

use std::path::PathBuf;
use std::time::Duration;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgAction, ArgGroup, CommandFactory, Parser, ValueEnum, ValueHint};

use crate::error::BadValue;
use crate::output::When;
use crate::report::fields::FieldPath;
use crate::verdict::Gates;

const TEMPLATE: &str = "{about}

Usage: claude -p ... --output-format stream-json --verbose | {name}
       {name} [OPTIONS] [FILE]...

{all-args}{after-help}";

const LONG_HELP: &str = "\
Gates repeat and, except for --require, take comma lists. What the input cannot
show is unknown, and fails a gate.

Exit status (the first of 2, 4, 3, 5, 1 that applies):
  0  ok: the run finished, and every gate passed
  1  ok, but a gate failed, or the one field of --get is null
  2  bad usage, unreadable input, or a failed write
  3  error: the run, or its last prompt, ended in an error
  4  incomplete: there is no final result, or it has no answer
  5  retryable: a rate or usage limit, or a failing API or network

Examples:
  cc-last-result run.jsonl > review.md
  cc-last-result --summary --require-no-denials --forbid fork run.jsonl
  cc-last-result --require 'structured_output.findings.*.level!=high' run.jsonl
  cc-last-result --trace run.jsonl
  cc-last-result --each-session --markdown logs/*.jsonl

Fields, warning codes and recipes: cc-last-result --generate man | man -l -
Rules and gates on tool calls: cc-last-result --generate man-calls | man -l -";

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
pub struct Options {
    /// Print a summary line
    ///
    /// It gives the mode, subagents, denials, results and status, in logfmt.
    #[arg(verbatim_doc_comment)]
    #[arg(short, long, group = "output", help_heading = PRINT)]
    pub summary: bool,
    /// Print the number of results
    ///
    /// Unlike grep -c, it is not misled by results that a tool or the model
    /// quotes.
    #[arg(verbatim_doc_comment)]
    #[arg(short, long, group = "output", help_heading = PRINT)]
    pub count: bool,
    /// Print fields of the report; several make a row
    ///
    /// Dots go deeper, as in structured_output.findings.0.line.
    #[arg(verbatim_doc_comment)]
    #[arg(short, long, group = "output", help_heading = PRINT)]
    #[arg(value_name = "FIELD", value_parser = FieldPath::parse_list, value_hint = ValueHint::Other)]
    pub get: Vec<Paths>,
    /// Print the report as one line of JSON
    ///
    /// With --get, --calls or --denials, it prints those as JSON.
    #[arg(verbatim_doc_comment)]
    #[arg(short, long, help_heading = PRINT)]
    #[arg(conflicts_with_all = ["summary", "text", "markdown", "count", "event", "quiet"])]
    pub json: bool,
    /// Print a table of runs for people to read
    ///
    /// It suits a terminal, a mail or a pull request.
    #[arg(verbatim_doc_comment)]
    #[arg(long, group = "output", help_heading = PRINT)]
    pub markdown: bool,
    /// Print all that the model says, block by block
    ///
    /// Each block of text is printed when it ends, and a subagent's are left
    /// out.
    #[arg(verbatim_doc_comment)]
    #[arg(long, group = "output", help_heading = PRINT)]
    pub text: bool,
    /// Print a row for each tool call, with its outcome
    ///
    /// The rows hold commands and paths, which can hold secrets.
    #[arg(verbatim_doc_comment)]
    #[arg(long, group = "output", help_heading = PRINT)]
    pub calls: bool,
    /// Print a row for each denied tool call
    ///
    /// It gives the tool, its target, the CLI's reason and the kind of
    /// denial.
    #[arg(verbatim_doc_comment)]
    #[arg(long, group = "output", help_heading = PRINT)]
    pub denials: bool,
    /// Print the last result event as one JSON line
    ///
    /// This is the same as --get event.
    #[arg(verbatim_doc_comment)]
    #[arg(long, group = "output", help_heading = PRINT)]
    pub event: bool,
    /// Print nothing but warnings and errors
    ///
    /// Cron then sends mail only when something is wrong.
    #[arg(verbatim_doc_comment)]
    #[arg(short, long, group = "output", help_heading = PRINT)]
    pub quiet: bool,

    #[command(flatten, next_help_heading = "Gates")]
    pub gates: Gates,

    /// Show the run step by step
    ///
    /// It follows a live run, or replays a saved one with its true times.
    #[arg(verbatim_doc_comment)]
    #[arg(long, help_heading = WATCH)]
    pub trace: bool,
    /// Show progress: auto (default), always, never
    ///
    /// With auto a terminal gets one live line, and with always a log gets a
    /// line for each call.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "WHEN", hide_possible_values = true, help_heading = WATCH)]
    pub progress: Option<When>,
    /// Show the summary line
    ///
    /// Stdout still gets the answer, or what you chose in its place.
    #[arg(verbatim_doc_comment)]
    #[arg(short, long, help_heading = WATCH)]
    pub verbose: bool,

    /// Saved runs, each judged alone; - is stdin
    ///
    /// Several files need -s, -j, -g, -q, --markdown, --calls or --denials.
    #[arg(verbatim_doc_comment)]
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = READ)]
    pub files: Vec<PathBuf>,
    /// Judge every session of a log, not just the last
    ///
    /// Each gets its own gates and its own report, by default a summary.
    #[arg(verbatim_doc_comment)]
    #[arg(long, help_heading = READ)]
    pub each_session: bool,
    /// Stop reading after this long without input
    ///
    /// The filter then judges what came, and does not stop claude.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[arg(value_hint = ValueHint::Other, help_heading = READ)]
    pub idle_timeout: Option<Duration>,

    /// Print man, man-calls, bash, zsh or fish
    ///
    /// The first two are the manual pages, and the others are completions.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "WHAT", hide_possible_values = true, help_heading = HELP)]
    pub generate: Option<Document>,
    /// Print help; --help adds statuses and examples
    ///
    /// The manual pages have the rest.
    #[arg(verbatim_doc_comment)]
    #[arg(short, long, action = ArgAction::Help, help_heading = HELP)]
    pub help: Option<bool>,
    /// Print the version
    ///
    /// CHANGELOG.md has the upgrade steps for each.
    #[arg(verbatim_doc_comment)]
    #[arg(short = 'V', long, action = ArgAction::Version, help_heading = HELP)]
    pub version: Option<bool>,
}

const PRINT: &str = "In place of the answer";
const WATCH: &str = "Watching, on stderr";
const READ: &str = "Input";
const HELP: &str = "Help";

/// The value of one `--get`. It has a name so that `clap` does not take it for several values.
type Paths = Vec<FieldPath>;

#[derive(Clone, Copy, ValueEnum)]
pub enum Document {
    Man,
    ManCalls,
    Bash,
    Zsh,
    Fish,
}

/// Replaces `clap`'s suggestion for an unknown option. It would correct `--no-denials` to
/// `--denials`, which is no gate and exits 0. So only a slip of one letter, or the start of a name,
/// is corrected to such an option.
pub fn with_safe_suggestion(mut error: clap::Error) -> clap::Error {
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

fn seconds(text: &str) -> Result<Duration, BadValue> {
    match text.parse().map(Duration::try_from_secs_f64) {
        Ok(Ok(duration)) if !duration.is_zero() => Ok(duration),
        _ => Err(BadValue::NotSeconds),
    }
}

pub fn generate(document: Document) -> String {
    let shell = match document {
        Document::Man => return include_str!("../../man/cc-last-result.1").into(),
        Document::ManCalls => return include_str!("../../man/cc-last-result-calls.7").into(),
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
