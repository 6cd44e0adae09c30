//! What is worth saying about a run even when it is ok.

use std::collections::BTreeSet;
use std::fmt;

use clap::ValueEnum;
use serde::Serialize;

use crate::claude::denial::DenialKind;
use crate::claude::{phrases, secrets};
use crate::common::excerpt::shorten;
use crate::common::message::Message;
use crate::common::tally::{Counts, format_counts};
use crate::report::{Figures, FinishedRun, MissingAnswer, Report, by_tool};
use crate::run::Call;

/// The kinds of warning. Scripts rely on their names, so only add to them.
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
    pub message: Message,
    /// The warning is in the report, but stays off stderr.
    #[serde(skip)]
    pub is_report_only: bool,
    /// The warning is why the run is incomplete, so the run's reason states it already.
    #[serde(skip)]
    pub is_reason: bool,
}

impl From<MissingAnswer> for Code {
    fn from(missing_answer: MissingAnswer) -> Self {
        match missing_answer {
            MissingAnswer::TaskUnfinished => Self::TaskUnfinished,
            MissingAnswer::EmptyAnswer => Self::EmptyAnswer,
            MissingAnswer::NoStructuredOutput => Self::NoStructuredOutput,
            MissingAnswer::EarlierStructuredOutput => Self::EarlierStructuredOutput,
        }
    }
}

/// Finds a run's warnings, at most one of each code. `denied` are the denials that no option
/// exempts.
pub fn find(report: &Report, denied: &[&Call], ignored: &[Code]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for &code in Code::value_variants() {
        if let Some(message) = message(code, report, denied) {
            warnings.push(Warning {
                code,
                message,
                is_report_only: is_report_only(code) || ignored.contains(&code),
                is_reason: report.conclusion.status.missing_answer().map(Code::from) == Some(code),
            });
        }
    }
    warnings
}

/// Returns the message of a warning, or None if it does not apply.
fn message(code: Code, report: &Report, denied: &[&Call]) -> Option<Message> {
    let figures = &report.figures;
    let finished = report.conclusion.finished.as_ref();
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
        Code::TaskUnfinished => missing_answer(MissingAnswer::TaskUnfinished, finished?),
        Code::EmptyAnswer => missing_answer(MissingAnswer::EmptyAnswer, finished?).or_else(|| {
            when(
                finished?.answer.text.trim().is_empty(),
                "the slash command printed nothing",
            )
        }),
        Code::EarlierStructuredOutput => when(
            finished?.structured_output_is_earlier,
            "only an earlier result has structured output, so that may be out of date",
        ),
        Code::EarlierError => when(
            finished?.had_earlier_error,
            "an earlier result of this session was an error",
        ),
        Code::StartupProblem => startup_problems(figures),
        Code::AnswerDisplaced => displaced_answer(finished?),
        Code::NoModelReply => when(
            finished?.answer_is_from_cli,
            "no model ran, so the answer is the CLI's own text, and may be a complaint",
        ),
        Code::NoStructuredOutput => missing_answer(MissingAnswer::NoStructuredOutput, finished?),
        Code::ToolFailing => failing_tools(finished?),
        Code::CostUncounted => when(
            finished.is_some() && figures.cost_is_too_low,
            "the cost is too low, since it leaves out a part of the work, as after a kill, or a \
             resume on an old CLI",
        )
        .map(|message| message.point_to("--get main_usage,subagent_usage", "counts what was sent")),
    }
}

fn when(applies: bool, message: &str) -> Option<Message> {
    if applies {
        Some(Message::new(message))
    } else {
        None
    }
}

/// Whether a warning stays off stderr. Those that are common in healthy runs would make cron send
/// mail every night.
fn is_report_only(code: Code) -> bool {
    match code {
        Code::StartupProblem | Code::EarlierError => true,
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

/// Formats counts, or returns None if there are none.
fn listed(table: &Counts) -> Option<String> {
    if table.is_empty() {
        return None;
    }
    Some(shorten(&format_counts(table)).into())
}

/// Words the warning on denials. It quotes none of their reasons, since those repeat the call's
/// input.
pub fn denials(denied: &[&Call]) -> Option<Message> {
    let tools = listed(&by_tool(denied.iter().copied()))?;
    let mut message = Message::new(format!("tool calls were denied ({tools})"))
        .point_to("--denials", "lists them");
    let kinds = BTreeSet::from_iter(denied.iter().map(|call| call.denial_kind()));
    for remedy in kinds.into_iter().filter_map(remedy_for) {
        message = message.advise(remedy);
    }
    Some(message)
}

fn remedy_for(kind: DenialKind) -> Option<&'static str> {
    Some(match kind {
        DenialKind::Hook => {
            "a hook stopped some, so change the hook or accept them with --allow-denied"
        }
        DenialKind::Rule => {
            "a permission rule stopped some, so change the rule or accept them with --allow-denied"
        }
        DenialKind::Unchecked => {
            "claude could not check some shell lines, so tell the model to write plain commands, or grant all of Bash"
        }
        DenialKind::Outside => "claude's --add-dir opens a folder outside the project",
        DenialKind::Protected => "some files are protected, and no rule grants those",
        DenialKind::Approval => "claude's --allowedTools grants those that wanted approval",
        DenialKind::Unknown => return None,
    })
}

fn refusals(figures: &Figures) -> Option<Message> {
    let types = listed(figures.subagents_refused().value()?)?;
    let message = Message::new(format!("subagents were refused ({types})"));
    let refusals = figures.refusals.value()?.iter();
    let mut reasons = refusals.filter_map(|refusal| refusal.reason.as_deref());
    if let Some(reason) = reasons
        .clone()
        .find(|reason| phrases::says_forks_are_off(reason))
    {
        return Some(
            message
                .quoting(reason)
                .advise("set CLAUDE_CODE_FORK_SUBAGENT=1 to allow forks"),
        );
    }
    Some(match reasons.next() {
        Some(reason) => message.quoting(secrets::opening_before_secret(reason).unwrap_or(reason)),
        None => message.point_to("--denials", "gives the reason"),
    })
}

fn failed_subagents(figures: &Figures) -> Option<Message> {
    let types = listed(&figures.failed_subagents)?;
    Some(Message::new(format!(
        "subagents or workflows failed or ran out of turns ({types}), so their work may be missing"
    )))
}

fn lost_evidence(figures: &Figures) -> Option<Message> {
    let gravest = figures.missing.iter().find(|missing| missing.is_loss())?;
    Some(gravest.explanation())
}

fn other_failed_sessions(report: &Report) -> Option<Message> {
    let failed = report.other_failed_sessions;
    if failed == 0 {
        return None;
    }
    let all = report.figures.sessions.value()?;
    let what = format!("besides the last, {failed} of the {all} sessions did not end ok");
    Some(Message::new(what).point_to("--each-session", "shows which"))
}

fn missing_answer(missing: MissingAnswer, finished: &FinishedRun) -> Option<Message> {
    let applies = finished.missing_answers.contains(&missing);
    applies.then(|| missing.describe(finished.unfinished_task))
}

fn displaced_answer(finished: &FinishedRun) -> Option<Message> {
    finished.answer.displaced.as_ref()?;
    Some(if finished.answer.holds_displaced {
        Message::new("a short remark came after a longer text, so the answer holds both")
            .point_to("--get last_message", "prints only the remark")
    } else {
        Message::new("the answer leaves out a longer text that came before it")
            .point_to("--get displaced_answer", "prints that")
    })
}

/// Words the warning on failing tools. It quotes none of their errors, since those repeat the
/// call's input.
fn failing_tools(finished: &FinishedRun) -> Option<Message> {
    if finished.failing_tools.is_empty() {
        return None;
    }
    let tools = finished.failing_tools.join(", ");
    let what = format!(
        "the last calls of {} failed, so the run may have done without",
        shorten(&tools)
    );
    Some(Message::new(what).point_to("--calls", "gives the errors"))
}

fn startup_problems(figures: &Figures) -> Option<Message> {
    let problems: Vec<_> = figures
        .startup_problems
        .iter()
        .map(String::as_str)
        .collect();
    if problems.is_empty() {
        return None;
    }
    Some(Message::new("failed to load").quoting(shorten(&problems.join(", "))))
}
