//! A report and the user's gates to a verdict.

mod comparison;
mod rule;

use std::collections::BTreeSet;
use std::ffi::OsStr;

use clap::builder::{EnumValueParser, PossibleValue, TypedValueParser};
use clap::{Args, ValueHint};

use crate::claude::event::{DeniedCall, NameList};
use crate::claude::names::{same_name, same_tool};
use crate::output::escape::shorten;
use crate::report::{Count, Figures, Missing, Report, Table, table_text};
use crate::verdict::exit::Exit;
use crate::verdict::warning::{self, Code, Warning};
use crate::verdict::{Failure, Verdict};
use comparison::Comparison;
use rule::List;

const USE_STREAM_JSON: &str = "use --output-format stream-json --verbose";

/// The `evidence-missing` warning says what is missing.
const CANNOT_CHECK: &str = "cannot be checked, because evidence is missing";

#[derive(Args)]
pub struct Gates {
    /// Fail if a tool call was denied
    #[arg(long)]
    require_no_denials: bool,
    /// Accept denials that match, as in 'Bash(git *)'
    #[arg(long, value_name = "RULE", value_parser = List::parse, value_hint = ValueHint::Other)]
    allow_denied: Vec<List>,
    /// Fail if a subagent of TYPE ran
    #[arg(long, value_name = "TYPE", value_parser = List::of_subagents, value_hint = ValueHint::Other)]
    forbid: Vec<List>,
    /// Fail unless a subagent of TYPE ran
    #[arg(long, value_name = "TYPE", value_parser = List::of_subagents, value_hint = ValueHint::Other)]
    require_subagent: Vec<List>,
    /// Fail on any other permission mode
    #[arg(long, value_name = "MODE", value_parser = List::parse, value_hint = ValueHint::Other)]
    require_mode: Vec<List>,
    /// Fail unless a field compares, as in 'turns<20'
    #[arg(long, value_name = "TEST", value_parser = Comparison::parse, value_hint = ValueHint::Other)]
    require: Vec<Comparison>,
    /// Fail on the warning CODE
    #[arg(long, value_name = "CODE", value_parser = TrimmedCode, value_delimiter = ',')]
    #[arg(ignore_case = true, hide_possible_values = true)]
    fail_on: Vec<Code>,
}

impl Gates {
    pub fn judge(&self, report: &Report) -> Verdict {
        // With every field named, a gate that is never judged is a compiler warning.
        let Self {
            require_no_denials,
            allow_denied,
            forbid,
            require_subagent,
            require_mode,
            require,
            fail_on,
        } = self;
        let (figures, allowed, forbid) = (
            &report.figures,
            rule::names(allow_denied),
            rule::names(forbid),
        );
        let denied = Vec::from_iter(
            figures
                .denials
                .iter()
                .filter(|denial| !is_exempt(denial, &allowed, &forbid)),
        );
        let warnings = warning::find(report, &denied);
        let mut verdict = Verdict {
            exit: report.outcome.status.into(),
            warnings,
            failures: Vec::new(),
        };

        let misuse = forbidden_tool(&forbid, figures);
        if misuse.is_some() {
            verdict.exit = Exit::Trouble;
        }
        let mut failures = Vec::from_iter(
            require_no_denials
                .then(|| denials(figures, &verdict.warnings))
                .flatten(),
        );
        let checks = [
            ("forbid", misuse),
            ("forbid", forbidden_subagents(&forbid, figures)),
            (
                "require-subagent",
                missing_subagents(&rule::names(require_subagent), figures),
            ),
            (
                "require-mode",
                wrong_mode(&rule::names(require_mode), figures),
            ),
        ];
        let comparisons = require
            .iter()
            .map(|comparison| ("require", comparison.failure(report, &verdict)));
        for (code, message) in checks.into_iter().chain(comparisons) {
            failures.extend(message.map(|message| Failure {
                code,
                message,
                states: None,
            }));
        }
        for Warning { code, message } in verdict
            .warnings
            .iter()
            .filter(|warning| fail_on.contains(&warning.code))
        {
            let message = match failures
                .iter()
                .find(|failure| failure.states == Some(*code))
            {
                Some(earlier) => format!("{code}: as for --{}", earlier.code),
                None => format!("{code}: {message}"),
            };
            failures.push(Failure {
                code: "fail-on",
                message,
                states: Some(*code),
            });
        }
        let exit = if failures.is_empty() {
            verdict.exit
        } else {
            verdict.exit.max(Exit::GateFailed)
        };
        Verdict {
            exit,
            failures,
            ..verdict
        }
    }
}

fn is_exempt(denial: &DeniedCall, allowed: &[&str], forbid: &[&str]) -> bool {
    // Denying a forbidden subagent is prevention working.
    allowed.iter().any(|rule| rule::covers(rule, denial))
        || denial
            .subagent_type
            .as_ref()
            .is_some_and(|name| contains(forbid, name))
}

fn denials(figures: &Figures, warnings: &[Warning]) -> Option<Failure> {
    let denied = warnings
        .iter()
        .find(|warning| warning.code == Code::Denied)
        .map(|warning| warning.message.clone());
    let unseen = |missing: Missing| match missing.is_loss() {
        true => CANNOT_CHECK.into(),
        false => format!("denials may have gone unseen: {}", missing.explanation()),
    };
    let message = denied.or_else(|| figures.gravest_missing().map(unseen))?;
    Some(Failure {
        code: "require-no-denials",
        message,
        states: Some(Code::Denied),
    })
}

/// `--forbid Bash` would forbid nothing, and pass.
fn forbidden_tool(forbid: &[&str], figures: &Figures) -> Option<String> {
    let offers = |offered: &BTreeSet<NameList>, name: &str| {
        offered
            .iter()
            .flat_map(NameList::names)
            .any(|offered| same_tool(offered, name))
    };
    let tool = forbid
        .iter()
        .filter(|name| !ran(figures, name))
        .map(|name| rule::split(name).0)
        .find(|name| {
            offers(&figures.offered_tools, name) && !offers(&figures.offered_subagents, name)
        })?;
    Some(format!(
        "{tool} is a tool, not a subagent type; to block a tool, use claude's --disallowedTools"
    ))
}

fn forbidden_subagents(forbid: &[&str], figures: &Figures) -> Option<String> {
    forbid.first()?;
    let mut forbidden = figures
        .subagents
        .map(Table::clone)
        .known()
        .unwrap_or_default();
    forbidden.retain(|name, _| contains(forbid, name));
    let Some((first, _)) = forbidden.first_key_value() else {
        return unknown_subagents(figures);
    };
    let ran = table_text(&forbidden);
    Some(format!(
        "forbidden subagents ran ({}); claude's deny rule Agent({first}) prevents that",
        shorten(&ran)
    ))
}

fn missing_subagents(required: &[&str], figures: &Figures) -> Option<String> {
    let missing: Vec<_> = required
        .iter()
        .copied()
        .filter(|name| !ran(figures, name))
        .collect();
    missing.first()?;
    unknown_subagents(figures)
        .or_else(|| Some(format!("no subagent of type {} ran", missing.join(" or "))))
}

fn unknown_subagents(figures: &Figures) -> Option<String> {
    match figures.subagents {
        Count::Exact(_) => None,
        _ if figures.has_gap() => Some(CANNOT_CHECK.into()),
        _ => Some(format!(
            "the input does not show which subagents ran; {USE_STREAM_JSON}"
        )),
    }
}

fn wrong_mode(required: &[&str], figures: &Figures) -> Option<String> {
    required.first()?;
    // The CLI takes `manual` for the mode that it reports as `default`.
    let is_required = |mode: &str| {
        contains(required, mode) || (mode == "default" && contains(required, "manual"))
    };
    let modes = figures.modes.in_order();
    match modes.iter().find(|mode| !is_required(mode)) {
        Some(wrong) => Some(format!(
            "the permission mode was {}, not {}; set it with claude's --permission-mode",
            shorten(wrong),
            required.join(" or ")
        )),
        None if figures.has_gap() => Some(CANNOT_CHECK.into()),
        None => modes
            .is_empty()
            .then(|| format!("the input does not show the permission mode; {USE_STREAM_JSON}")),
    }
}

fn contains(names: &[&str], wanted: &str) -> bool {
    names.iter().any(|name| same_name(name, wanted))
}

fn ran(figures: &Figures, subagent_type: &str) -> bool {
    figures
        .subagents_ran()
        .known()
        .is_some_and(|ran| ran.keys().any(|name| same_name(name, subagent_type)))
}

/// Allows spaces round a code in a list, and still offers the codes to completions.
#[derive(Clone)]
struct TrimmedCode;

impl TypedValueParser for TrimmedCode {
    type Value = Code;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        text: &OsStr,
    ) -> Result<Code, clap::Error> {
        EnumValueParser::new().parse_ref(command, arg, text.to_string_lossy().trim().as_ref())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(
            <Code as clap::ValueEnum>::value_variants()
                .iter()
                .filter_map(clap::ValueEnum::to_possible_value),
        ))
    }
}
