//! The gates as the user gives them, and the order in which they are judged.

use clap::{Args, ValueHint};

use super::code_options::{FailOn, fail_on_parser, ignore_parser};
use super::comparison::Comparison;
use super::list::{self, List};
use super::subagent_types::SubagentTypes;
use super::warning::{self, Code};
use super::{Topic, Verdict, session_gates, typos};
use crate::audit::{self, CallGates, Rule, Rules};
use crate::common::message::Message;
use crate::error::Error;
use crate::report::fields::FieldPath;
use crate::report::{Figures, MissingAnswer, Report};

/// How many of its pairs of letters an unknown option must share with a gate, from 0 to 1.
const MIN_LIKENESS: f64 = 0.5;

#[derive(Args)]
pub struct Gates {
    /// Fail if a tool call was denied
    ///
    /// It also fails where the input cannot show that none was.
    #[arg(verbatim_doc_comment)]
    #[arg(long)]
    require_no_denials: bool,
    /// Accept denials that match, as in 'Bash(git *)'
    ///
    /// Those neither fail --require-no-denials nor raise a warning.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "RULE", value_parser = audit::parse_rules)]
    #[arg(value_hint = ValueHint::Other)]
    allow_denied: Vec<Rules>,
    /// Fail if a subagent of TYPE ran
    ///
    /// A fork inherits the whole conversation, so --forbid fork keeps a
    /// review independent.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "TYPE", value_parser = List::of_subagents)]
    #[arg(value_hint = ValueHint::Other)]
    forbid: Vec<List>,
    /// Fail unless a subagent of TYPE ran
    ///
    /// A request for one that was refused does not count.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "TYPE", value_parser = List::of_subagents)]
    #[arg(value_hint = ValueHint::Other)]
    require_subagent: Vec<List>,
    /// Fail on any other permission mode
    ///
    /// The mode is one of claude's, such as default or acceptEdits.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "MODE", value_parser = List::parse, value_hint = ValueHint::Other)]
    require_mode: Vec<List>,
    /// Fail unless a test holds, as in 'turns<20'
    ///
    /// It compares a field of the report by = != < <= > >= ~ (contains) or
    /// !~, and null fails.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "TEST", value_parser = Comparison::parse)]
    #[arg(value_hint = ValueHint::Other)]
    require: Vec<Comparison>,
    /// Fail on the warning CODE, or on any
    ///
    /// The code any stands for each warning that goes to stderr.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "CODE", value_parser = fail_on_parser(), value_delimiter = ',')]
    #[arg(hide_possible_values = true)]
    fail_on: Vec<FailOn>,
    /// Expect the warning CODE, and say nothing of it
    ///
    /// With empty-answer or task-unfinished, for example, such a run is no
    /// longer incomplete.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "CODE", value_parser = ignore_parser(), value_delimiter = ',')]
    #[arg(hide_possible_values = true)]
    ignore: Vec<Code>,
    #[command(flatten, next_help_heading = "Gates on tool calls")]
    on_calls: CallGates,
    /// Some option names the field `files_changed`.
    #[arg(skip)]
    pub lists_changed_files: bool,
}

impl Gates {
    /// Returns the gate that is most like the unknown option `typed`, if any is.
    pub fn likeliest_option(typed: &str) -> Option<String> {
        let command = Self::augment_args(clap::Command::new("gates"));
        let gates = command.get_arguments().filter_map(clap::Arg::get_long);
        let scored = gates.map(|gate| (strsim::sorensen_dice(typed, gate), gate));
        let (likeness, gate) = scored.max_by(|one, other| one.0.total_cmp(&other.0))?;
        (likeness >= MIN_LIKENESS).then(|| format!("--{gate}"))
    }

    /// Returns the rules of all the options.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.allow_denied
            .iter()
            .flatten()
            .chain(self.on_calls.rules())
    }

    /// Returns the rules of `--require-passing`.
    pub fn checks(&self) -> Vec<Rule> {
        self.on_calls.checks()
    }

    /// Returns the ways of lacking an answer that `--ignore` accepts.
    pub fn accepted(&self) -> Vec<MissingAnswer> {
        let all = MissingAnswer::ALL.into_iter();
        all.filter(|missing| self.ignore.contains(&Code::from(*missing)))
            .collect()
    }

    /// Refuses a code that both `--ignore` and `--fail-on` name.
    pub fn validate(&self) -> Result<(), Error> {
        let mut ignored = self.ignore.iter();
        match ignored.find(|code| self.fail_on.contains(&FailOn::Code(**code))) {
            Some(code) => Err(Error::IgnoredAndFailedOn(code.to_string())),
            None => Ok(()),
        }
    }

    /// Returns the fields that `--require` compares.
    pub fn paths(&self) -> impl Iterator<Item = &FieldPath> {
        self.require.iter().map(|comparison| &comparison.path)
    }

    pub fn judge(&self, report: &Report) -> Verdict {
        let figures = &report.figures;
        let mut found = self
            .on_calls
            .judge(&self.allow_denied, self.lists_changed_files, report);
        let forbidden = SubagentTypes::resolve(&list::names(&self.forbid), figures);
        let required = SubagentTypes::resolve(&list::names(&self.require_subagent), figures);
        // Denying a forbidden subagent is prevention working.
        found.denied.retain(|call| {
            let subagent_type = call.subagent_type.as_deref();
            !subagent_type.is_some_and(|name| forbidden.include(name))
        });
        let denied = found.denied;
        let mut verdict = Verdict {
            exit: report.conclusion.status.into(),
            warnings: warning::find(report, &denied, &self.ignore),
            failures: Vec::new(),
            files_changed: found.files_changed,
        };

        if self.require_no_denials
            && let Some(message) =
                warning::denials(&denied).or_else(|| session_gates::unseen_denials(figures))
        {
            verdict.fail(
                "require-no-denials",
                message,
                Some(Topic::Warning(Code::Denied)),
            );
        }
        self.refuse_typos(figures, &mut verdict);
        if let Some(message) = session_gates::forbidden_subagents(&forbidden, figures) {
            verdict.fail("forbid", message, None);
        }
        if let Some(message) = session_gates::absent_subagents(&required, figures) {
            verdict.fail("require-subagent", message, None);
        }
        for (code, messages) in [
            ("forbid-call", found.forbid_call),
            ("require-call", found.require_call),
            ("require-passing", found.require_passing),
        ] {
            for message in messages {
                verdict.fail(code, message, None);
            }
        }
        if let Some(message) =
            session_gates::wrong_mode(&list::all_words(&self.require_mode), figures)
        {
            verdict.fail("require-mode", message, None);
        }
        for comparison in &self.require {
            if let Some(message) = comparison.failure(&verdict.field(report, comparison.path.field))
            {
                verdict.fail(
                    "require",
                    message,
                    Some(Topic::Field(comparison.path.field.name)),
                );
            }
        }
        self.fail_on_warnings(&mut verdict);
        verdict
    }

    fn refuse_typos(&self, figures: &Figures, verdict: &mut Verdict) {
        for given in list::names(&self.forbid) {
            verdict.refuse("forbid", typos::of_forbidden_type(given, figures));
        }
        for tool in self.on_calls.forbidden_tools() {
            verdict.refuse("forbid-call", typos::of_tool_in_rule(tool, figures));
        }
        for tool in self.paths().filter_map(FieldPath::tool) {
            verdict.refuse("require", typos::of_counted_tool(tool, figures));
        }
    }

    fn fail_on_warnings(&self, verdict: &mut Verdict) {
        for warning in verdict.warnings.clone() {
            let code = warning.code;
            if !self.fail_on.iter().any(|chosen| chosen.covers(&warning)) {
                continue;
            }
            let topic = Topic::Warning(code);
            let message = match verdict.failure_stating(topic) {
                Some(earlier) => Message::new(format!("as for --{}", earlier.code)),
                None if warning.is_reason => Message::new("that is why the run is incomplete"),
                None => warning.message,
            };
            verdict.fail("fail-on", message.led_by(&format!("{code}: ")), Some(topic));
        }
    }
}
