//! The gates as the user gives them, and the order in which they are judged.

use clap::{Args, ValueHint};

use super::comparison::Comparison;
use super::fail_on::{FailOn, FailOnParser};
use super::list::{self, List};
use super::subagent_types::SubagentTypes;
use super::warning::{self, Code};
use super::{Verdict, calls, checks, spelling};
use crate::report::fields::Path;
use crate::report::{Figures, Report};
use crate::rule::{Rule, parse};

/// The value of one option. It has a name so that `clap` does not take it for several values.
type Rules = Vec<Rule>;

#[derive(Args)]
pub struct Gates {
    /// Fail if a tool call was denied
    #[arg(long)]
    require_no_denials: bool,
    /// Accept denials that match, as in 'Bash(git *)'
    #[arg(long, value_name = "RULE", value_parser = parse::calls)]
    #[arg(value_hint = ValueHint::Other)]
    allow_denied: Vec<Rules>,
    /// Fail if a subagent of TYPE ran
    #[arg(long, value_name = "TYPE", value_parser = List::of_subagents)]
    #[arg(value_hint = ValueHint::Other)]
    forbid: Vec<List>,
    /// Fail unless a subagent of TYPE ran
    #[arg(long, value_name = "TYPE", value_parser = List::of_subagents)]
    #[arg(value_hint = ValueHint::Other)]
    require_subagent: Vec<List>,
    /// Fail if a call may match, as in 'git push'
    #[arg(long, value_name = "RULE", value_parser = parse::calls, value_hint = ValueHint::Other)]
    forbid_call: Vec<Rules>,
    /// Fail unless the last call that matches was ok
    #[arg(long, value_name = "RULE", value_parser = parse::calls, value_hint = ValueHint::Other)]
    require_call: Vec<Rules>,
    /// Fail unless all of CMD passed after any change
    #[arg(long, value_name = "CMD", value_parser = parse::checks, value_hint = ValueHint::Other)]
    require_passing: Vec<Rules>,
    /// Excuse such a call or file after that pass
    #[arg(long, value_name = "RULE", value_parser = parse::calls, value_hint = ValueHint::Other)]
    #[arg(requires = "require_passing")]
    allow_after: Vec<Rules>,
    /// Fail on any other permission mode
    #[arg(long, value_name = "MODE", value_parser = List::parse, value_hint = ValueHint::Other)]
    require_mode: Vec<List>,
    /// Fail unless a field compares, as in 'turns<20'
    #[arg(long, value_name = "TEST", value_parser = Comparison::parse)]
    #[arg(value_hint = ValueHint::Other)]
    require: Vec<Comparison>,
    /// Fail on the warning CODE, or on any
    #[arg(long, value_name = "CODE", value_parser = FailOnParser, value_delimiter = ',')]
    #[arg(hide_possible_values = true)]
    fail_on: Vec<FailOn>,
}

impl Gates {
    /// Every rule, of whichever option.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        let options = [
            &self.allow_denied,
            &self.forbid_call,
            &self.require_call,
            &self.require_passing,
            &self.allow_after,
        ];
        options.into_iter().flatten().flatten()
    }

    /// The commands that must pass.
    pub fn checks(&self) -> Vec<Rule> {
        self.require_passing.concat()
    }

    /// The fields that are compared.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.require.iter().map(|comparison| &comparison.path)
    }

    pub fn judge(&self, report: &Report) -> Verdict {
        let figures = &report.figures;
        let allowed = all(&self.allow_denied);
        let forbidden = SubagentTypes::resolve(&list::names(&self.forbid), figures);
        let required = SubagentTypes::resolve(&list::names(&self.require_subagent), figures);
        let denied: Vec<_> = figures
            .denied_calls()
            .filter(|denial| !checks::is_exempt(denial, &allowed, &forbidden))
            .collect();
        let mut verdict = Verdict {
            exit: report.conclusion.status.into(),
            warnings: warning::find(report, &denied),
            failures: Vec::new(),
        };

        if self.require_no_denials
            && let Some(message) =
                warning::denials(&denied).or_else(|| checks::unseen_denials(figures))
        {
            verdict.fail("require-no-denials", message, Some(Code::Denied));
        }
        self.check_spelling(figures, &mut verdict);
        if let Some(message) = checks::forbidden_subagents(&forbidden, figures) {
            verdict.fail("forbid", message, None);
        }
        if let Some(message) = checks::absent_subagents(&required, figures) {
            verdict.fail("require-subagent", message, None);
        }
        self.judge_calls(report, &mut verdict);
        if let Some(message) = checks::wrong_mode(&list::all_words(&self.require_mode), figures) {
            verdict.fail("require-mode", message, None);
        }
        for comparison in &self.require {
            if let Some(message) = comparison.failure(&verdict.get(report, &comparison.path)) {
                verdict.fail("require", message, None);
            }
        }
        self.fail_on_warnings(&mut verdict);
        verdict
    }

    fn check_spelling(&self, figures: &Figures, verdict: &mut Verdict) {
        for given in list::names(&self.forbid) {
            verdict.refuse("forbid", spelling::of_forbidden_type(given, figures));
        }
        for tool in all(&self.forbid_call)
            .into_iter()
            .flat_map(Rule::tools_with_pattern)
        {
            verdict.refuse("forbid-call", spelling::of_tool_in_rule(tool, figures));
        }
        for tool in self.paths().filter_map(Path::tool) {
            verdict.refuse("require", spelling::of_counted_tool(tool, figures));
        }
    }

    fn judge_calls(&self, report: &Report, verdict: &mut Verdict) {
        let forbidden = all(&self.forbid_call);
        for message in calls::forbidden_calls(&forbidden, &report.figures) {
            verdict.fail("forbid-call", message, None);
        }
        for message in calls::unmet_calls(&all(&self.require_call), report) {
            verdict.fail("require-call", message, None);
        }
        let checks = all(&self.require_passing);
        for message in calls::not_passing(&checks, &all(&self.allow_after), report) {
            verdict.fail("require-passing", message, None);
        }
    }

    fn fail_on_warnings(&self, verdict: &mut Verdict) {
        for warning in verdict.warnings.clone() {
            let code = warning.code;
            if !self.fail_on.iter().any(|chosen| chosen.covers(&warning)) {
                continue;
            }
            let message = match verdict.failure_stating(code) {
                Some(earlier) => format!("{code}: as for --{}", earlier.code),
                None => format!("{code}: {}", warning.message),
            };
            verdict.fail("fail-on", message, Some(code));
        }
    }
}

/// The rules of a repeated option.
fn all(values: &[Rules]) -> Vec<&Rule> {
    values.iter().flatten().collect()
}
