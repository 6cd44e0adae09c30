//! The gates on calls as the user gives them.

use clap::{Args, ValueHint};

use super::gates::{self, CallFindings, CallRules};
use super::rule::{Rule, parse};
use crate::report::Report;

/// The value of one option. It has a name so that `clap` does not take it for several values.
pub type Rules = Vec<Rule>;

#[derive(Args)]
pub struct CallGates {
    /// Fail if a call may match, as in 'git push'
    ///
    /// A call that failed counts too, and one that was denied does not.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "RULE", value_parser = parse::calls, value_hint = ValueHint::Other)]
    forbid_call: Vec<Rules>,
    /// Fail unless the last call that matches was ok
    ///
    /// It is for an action, such as 'gh pr comment'.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "RULE", value_parser = parse::calls, value_hint = ValueHint::Other)]
    require_call: Vec<Rules>,
    /// Fail unless all of CMD passed after any change
    ///
    /// Tell the model to end by running CMD, with no arguments and nothing
    /// after it.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "CMD", value_parser = parse::checks, value_hint = ValueHint::Other)]
    require_passing: Vec<Rules>,
    /// Allow these calls or edits after CMD passed
    ///
    /// An example is 'Edit(prd.json)', for a status file that the model
    /// updates last.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "RULE", value_parser = parse::calls, value_hint = ValueHint::Other)]
    #[arg(requires = "require_passing")]
    allow_after: Vec<Rules>,
    /// Trust that this command or tool changes no file
    ///
    /// Without this, a program that the filter does not know is suspected of
    /// changing files.
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "RULE", value_parser = parse::calls, value_hint = ValueHint::Other)]
    harmless: Vec<Rules>,
}

impl CallGates {
    /// Returns the rules of all these options.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        let options = [
            &self.forbid_call,
            &self.require_call,
            &self.require_passing,
            &self.allow_after,
            &self.harmless,
        ];
        options.into_iter().flatten().flatten()
    }

    /// Returns the rules of `--require-passing`.
    pub fn checks(&self) -> Vec<Rule> {
        self.require_passing.concat()
    }

    /// Returns the tools to which `--forbid-call` gives a pattern, as they were typed.
    pub fn forbidden_tools(&self) -> impl Iterator<Item = &str> {
        self.forbid_call
            .iter()
            .flatten()
            .flat_map(Rule::tools_with_pattern)
    }

    /// Judges the calls of a report by these gates, and its denials by `--allow-denied`.
    pub fn judge<'a>(
        &self,
        allow_denied: &[Rules],
        lists_changed_files: bool,
        report: &'a Report,
    ) -> CallFindings<'a> {
        let rules = CallRules {
            allow_denied: all(allow_denied),
            forbid_call: all(&self.forbid_call),
            require_call: all(&self.require_call),
            require_passing: all(&self.require_passing),
            allow_after: all(&self.allow_after),
            harmless: all(&self.harmless),
            lists_changed_files,
        };
        gates::judge(&rules, report)
    }
}

/// Flattens the rules of a repeated option.
fn all(values: &[Rules]) -> Vec<&Rule> {
    values.iter().flatten().collect()
}
