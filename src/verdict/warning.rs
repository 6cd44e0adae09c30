//! What is worth saying about a run even when it is ok.

use std::collections::BTreeSet;
use std::fmt;

use clap::ValueEnum;
use serde::Serialize;

use crate::claude::denial::Obstacle;
use crate::claude::phrases;
use crate::common::excerpt::shorten;
use crate::common::tally::{Table, table_text};
use crate::report::{Figures, Report, Success, by_tool};
use crate::run::Call;

/// Scripts rely on these names: only add to them.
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
    AnswerDisplaced,
    NoModelReply,
    NoStructuredOutput,
    CostUncounted,
    ToolFailing,
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

#[derive(Clone, Serialize)]
pub struct Warning {
    pub code: Code,
    pub message: String,
    /// It stays off stderr.
    #[serde(skip)]
    pub is_report_only: bool,
}

/// At most one warning of each code. `denied` are the denials that no option exempts.
pub fn find(report: &Report, denied: &[&Call]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for &code in Code::value_variants() {
        if let Some(message) = message(code, report, denied) {
            warnings.push(Warning {
                code,
                message,
                is_report_only: is_report_only(code, report),
            });
        }
    }
    warnings
}

/// None where the warning does not apply.
fn message(code: Code, report: &Report, denied: &[&Call]) -> Option<String> {
    let figures = &report.figures;
    let success = report.conclusion.success.as_ref();
    match code {
        Code::Denied => denials(denied),
        Code::SubagentRefused => refusals(figures),
        Code::SubagentFailed => failed_subagents(figures),
        Code::EvidenceMissing => lost_evidence(figures),
        Code::OtherSessionFailed => other_failed_sessions(report),
        Code::TimedOut => when(
            report.timed_out,
            "no input came within --idle-timeout; claude may still be running",
        ),
        Code::TaskUnfinished => unfinished_task(success?),
        Code::EmptyAnswer => when(
            success?.answer.trim().is_empty(),
            "the answer is empty; --get last_message prints the model's last text, if it wrote any",
        ),
        Code::EarlierStructuredOutput => when(
            success?.structured_output_is_earlier,
            earlier_structured_output(report),
        ),
        Code::EarlierError => earlier_error(success?),
        Code::StartupProblem => startup_problems(figures),
        Code::AnswerDisplaced => when(
            success?.displaced_answer.is_some(),
            "a late remark may have taken the place of a longer answer; \
             --get displaced_answer prints that",
        ),
        Code::NoModelReply => when(
            success?.answer_is_the_clis,
            "no model ran, so the answer is the CLI's own text, and may be a complaint",
        ),
        Code::NoStructuredOutput => when(
            success?.lacks_structured_output,
            "structured output was asked for, and the model gave none; \
             --get structured_output fails on that",
        ),
        Code::ToolFailing => failing_tools(success?),
        Code::CostUncounted => when(
            success.is_some() && figures.cost_is_too_low,
            "the cost is too low, since it leaves out a part of the work, as after a kill; \
             --get main_usage,subagent_usage counts what was sent",
        ),
    }
}

fn when(applies: bool, message: &str) -> Option<String> {
    if applies { Some(message.into()) } else { None }
}

/// These are common in healthy runs, and would make cron send mail every night.
fn is_report_only(code: Code, report: &Report) -> bool {
    let success = report.conclusion.success.as_ref();
    match code {
        Code::StartupProblem => true,
        Code::EarlierError => !success.is_some_and(|success| success.last_prompt_failed),
        Code::Denied
        | Code::SubagentRefused
        | Code::SubagentFailed
        | Code::EvidenceMissing
        | Code::OtherSessionFailed
        | Code::TimedOut
        | Code::TaskUnfinished
        | Code::EmptyAnswer
        | Code::EarlierStructuredOutput
        | Code::AnswerDisplaced
        | Code::NoModelReply
        | Code::NoStructuredOutput
        | Code::CostUncounted
        | Code::ToolFailing => false,
    }
}

/// None for an empty table.
fn listed(table: &Table) -> Option<String> {
    if table.is_empty() {
        return None;
    }
    Some(shorten(&table_text(table)).into())
}

/// It quotes no reason, since those repeat the call's input.
pub fn denials(denied: &[&Call]) -> Option<String> {
    let tools = listed(&by_tool(denied.iter().copied()))?;
    let mut message = format!("tool calls were denied ({tools}), and --denials lists them");
    let obstacles: BTreeSet<_> = denied
        .iter()
        .filter_map(|call| call.denial.as_ref()?.obstacle)
        .collect();
    for obstacle in obstacles {
        message += match obstacle {
            Obstacle::Approval => "; claude's --allowedTools grants those that wanted approval",
            Obstacle::Rule => {
                "; a permission rule stopped some, so change the rule or accept them with --allow-denied"
            }
            Obstacle::Hook => {
                "; a hook stopped some, so change the hook or accept them with --allow-denied"
            }
            Obstacle::Other => "",
        };
    }
    Some(message)
}

fn refusals(figures: &Figures) -> Option<String> {
    let types = listed(figures.subagents_refused().value()?)?;
    let mut message = format!("subagents were refused ({types})");
    let refusals = figures.refusals.value()?.iter();
    let mut reasons = refusals.filter_map(|refusal| refusal.reason.as_deref());
    if let Some(reason) = reasons
        .clone()
        .find(|reason| phrases::says_forks_are_off(reason))
    {
        message +=
            &format!("; set CLAUDE_CODE_FORK_SUBAGENT=1 to allow forks. The CLI said: {reason}");
    } else if let Some(reason) = reasons.next() {
        message += &format!(". The CLI said: {reason}");
    } else {
        message += "; --denials gives the reason";
    }
    Some(message)
}

fn failed_subagents(figures: &Figures) -> Option<String> {
    let types = listed(&figures.failed_subagents)?;
    Some(format!(
        "subagents or workflows failed or ran out of turns ({types}), so their work may be missing"
    ))
}

fn lost_evidence(figures: &Figures) -> Option<String> {
    let gravest = figures.missing.iter().find(|missing| missing.is_loss())?;
    Some(gravest.explanation())
}

fn other_failed_sessions(report: &Report) -> Option<String> {
    let failed = report.other_failed_sessions;
    if failed == 0 {
        return None;
    }
    let all = report.figures.sessions.value()?;
    Some(format!(
        "besides the last, {failed} of the {all} sessions did not end ok; --each-session shows which"
    ))
}

fn unfinished_task(success: &Success) -> Option<String> {
    if success.left_command_running {
        return Some("a background command was still running at the last result".into());
    }
    if success.left_wakeup {
        return Some("the model scheduled a wake-up, and the run ended before it".into());
    }
    if success.left_job {
        return Some("the model scheduled a cron job, which dies with the run".into());
    }
    None
}

/// It quotes no error, since those repeat the call's input.
fn failing_tools(success: &Success) -> Option<String> {
    if success.failing_tools.is_empty() {
        return None;
    }
    Some(format!(
        "the last calls of {} failed, so the run may have done without; --calls gives the errors",
        shorten(&success.failing_tools.join(", "))
    ))
}

fn earlier_error(success: &Success) -> Option<String> {
    if success.last_prompt_failed {
        return Some(
            "the last prompt ended in an error, and the answer only follows up a background task; \
             --trace shows the error"
                .into(),
        );
    }
    when(
        success.had_earlier_error,
        "an earlier result of this session was an error",
    )
}

fn earlier_structured_output(report: &Report) -> &'static str {
    match report.conclusion.structured_output {
        Some(_) => {
            "only an earlier result has structured output; --get structured_output prints it"
        }
        None => "an earlier prompt got structured output, but the last one got none",
    }
}

fn startup_problems(figures: &Figures) -> Option<String> {
    let problems: Vec<_> = figures
        .startup_problems
        .iter()
        .map(String::as_str)
        .collect();
    if problems.is_empty() {
        return None;
    }
    Some(format!("failed to load: {}", shorten(&problems.join(", "))))
}
