//! What is worth saying about a run even when it is ok.

use std::collections::BTreeSet;
use std::fmt;

use clap::ValueEnum;
use serde::Serialize;

use crate::claude::event::{DeniedCall, Obstacle};
use crate::claude::phrases;
use crate::output::escape::shorten;
use crate::report::{Figures, Report, Status, Table, by_tool, table_text};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Denied,
    SubagentRefused,
    SubagentFailed,
    EvidenceMissing,
    OtherSessionFailed,
    TimedOut,
    TaskUnfinished,
    EmptyAnswer,
    EarlierStructuredOutput,
    EarlierError,
    StartupProblem,
}

impl Code {
    /// These are common in healthy runs, and would make cron send mail every night.
    pub fn is_report_only(self) -> bool {
        matches!(self, Self::EarlierError | Self::StartupProblem)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

#[derive(Serialize)]
pub struct Warning {
    pub code: Code,
    pub message: String,
}

/// At most one warning of each code. `denied` are the denials that no option exempts.
pub fn find(report: &Report, denied: &[&DeniedCall]) -> Vec<Warning> {
    let warning = |&code| {
        Some(Warning {
            code,
            message: message(code, report, denied)?,
        })
    };
    Code::value_variants().iter().filter_map(warning).collect()
}

fn message(code: Code, report: &Report, denied: &[&DeniedCall]) -> Option<String> {
    let Report {
        outcome, figures, ..
    } = report;
    let if_ok = |applies: bool, message: &str| {
        (applies && outcome.status == Status::Ok).then(|| message.into())
    };
    match code {
        Code::Denied => denials(denied),
        Code::SubagentRefused => refusals(figures),
        Code::SubagentFailed => listed(&figures.failed_subagents)
            .map(|types| format!("subagents or workflows failed ({types}), so their work may be missing")),
        Code::EvidenceMissing => {
            figures.gravest_missing().filter(|missing| missing.is_loss()).map(|missing| missing.explanation().into())
        }
        Code::OtherSessionFailed => (report.other_failed_sessions > 0).then(|| {
            let (failed, all) = (report.other_failed_sessions, figures.sessions);
            format!("besides the last, {failed} of the {all} sessions did not end ok; --each-session shows which")
        }),
        Code::TimedOut => {
            report.timed_out.then(|| "no input came within --idle-timeout; claude may still be running".into())
        }
        Code::TaskUnfinished => {
            if_ok(outcome.left_command_running, "a background command was still running at the last result")
                .or_else(|| if_ok(outcome.left_wakeup, "the model scheduled a wake-up, and the run ended before it"))
        }
        Code::EmptyAnswer => if_ok(
            outcome.answer.as_ref().is_some_and(|answer| answer.trim().is_empty()),
            "the answer is empty; --get last_message prints the model's last text, if it wrote any",
        ),
        Code::EarlierStructuredOutput => if_ok(
            outcome.structured_output_is_earlier,
            match outcome.structured_output {
                Some(_) => "only an earlier result has structured output; --get structured_output prints it",
                None => "an earlier prompt got structured output, but the last one got none",
            },
        ),
        Code::EarlierError => if_ok(outcome.had_earlier_error, "an earlier result of this session was an error"),
        Code::StartupProblem => {
            let problems: Vec<_> = figures.startup_problems.iter().map(String::as_str).collect();
            (!problems.is_empty()).then(|| format!("failed to load: {}", shorten(&problems.join(", "))))
        }
    }
}

fn listed(table: &Table) -> Option<String> {
    (!table.is_empty()).then(|| shorten(&table_text(table)).into())
}

/// It quotes no reason, since those repeat the call's input.
fn denials(denied: &[&DeniedCall]) -> Option<String> {
    let tools = listed(&by_tool(denied.iter().copied()))?;
    let obstacles: BTreeSet<_> = denied.iter().filter_map(|denial| denial.obstacle).collect();
    let advice = obstacles.into_iter().map(|obstacle| match obstacle {
        Obstacle::Approval => "; claude's --allowedTools grants those that wanted approval",
        Obstacle::Rule => "; a permission rule stopped some, so change the rule or accept them with --allow-denied",
        Obstacle::Hook => "; a hook stopped some, so change the hook or accept them with --allow-denied",
        Obstacle::Other => "",
    });
    Some(format!(
        "tool calls were denied ({tools}), and --denials lists them{}",
        String::from_iter(advice)
    ))
}

fn refusals(figures: &Figures) -> Option<String> {
    let types = listed(&figures.subagents_refused().known()?)?;
    let mut reasons = figures
        .refusals
        .as_ref()
        .known()?
        .iter()
        .map(|refusal| &refusal.reason);
    let (reason, remedy) = match reasons
        .clone()
        .find(|reason| phrases::says_forks_are_off(reason))
    {
        Some(reason) => (reason, "; set CLAUDE_CODE_FORK_SUBAGENT=1 to allow forks"),
        None => (reasons.next()?, ""),
    };
    Some(format!(
        "subagents were refused ({types}){remedy}. The CLI said: {reason}"
    ))
}
