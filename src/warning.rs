//! What is worth saying about a run even when it is ok.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::escape::shorten;
use crate::report::{Gap, Report, Status, Table, table_text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Code {
    Denied,
    SubagentRefused,
    SubagentFailed,
    EvidenceMissing,
    TaskUnfinished,
    EmptyAnswer,
    EarlierStructuredOutput,
    EarlierError,
    StartupProblem,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::Denied => "denied",
            Self::SubagentRefused => "subagent-refused",
            Self::SubagentFailed => "subagent-failed",
            Self::EvidenceMissing => "evidence-missing",
            Self::TaskUnfinished => "task-unfinished",
            Self::EmptyAnswer => "empty-answer",
            Self::EarlierStructuredOutput => "earlier-structured-output",
            Self::EarlierError => "earlier-error",
            Self::StartupProblem => "startup-problem",
        }
    }

    /// These are common in healthy runs, and would make cron send mail every night.
    pub fn is_report_only(self) -> bool {
        matches!(self, Self::EarlierError | Self::StartupProblem)
    }
}

impl ValueEnum for Code {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::Denied,
            Self::SubagentRefused,
            Self::SubagentFailed,
            Self::EvidenceMissing,
            Self::TaskUnfinished,
            Self::EmptyAnswer,
            Self::EarlierStructuredOutput,
            Self::EarlierError,
            Self::StartupProblem,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

pub struct Warning {
    pub code: Code,
    pub message: String,
}

/// At most one warning of each code. `denied` counts the denials that no option exempts.
pub fn find(report: &Report, denied: &Table) -> Vec<Warning> {
    let warning = |&code| Some(Warning { code, message: message(code, report, denied)? });
    Code::value_variants().iter().filter_map(warning).collect()
}

fn message(code: Code, report: &Report, denied: &Table) -> Option<String> {
    let outcome = &report.outcome;
    let if_ok = |applies: bool, message: &str| (applies && outcome.status == Status::Ok).then(|| message.into());
    let listed = |table: &Table| (!table.is_empty()).then(|| shorten(&table_text(table)).into_owned());
    match code {
        Code::Denied => listed(denied).map(|tools| {
            format!(
                "tool calls were denied ({tools}); grant them with claude's --allowedTools or --permission-mode, \
                 or accept that with --allow-denied"
            )
        }),
        Code::SubagentRefused => refusals(report),
        Code::SubagentFailed => listed(&report.failed_subagents)
            .map(|types| format!("subagents or workflows failed ({types}), so their work may be missing")),
        Code::EvidenceMissing => {
            report.denials.gap.filter(|gap| matches!(gap, Gap::SkippedResult | Gap::DamagedLine)).map(unknown_denials)
        }
        Code::TaskUnfinished => {
            if_ok(outcome.running_commands > 0, "a background command was still running at the last result")
        }
        Code::EmptyAnswer => if_ok(
            outcome.answer.as_ref().is_some_and(|answer| answer.trim().is_empty()),
            "the answer is empty; --get last_message prints the model's last text, if it wrote any",
        ),
        Code::EarlierStructuredOutput => if_ok(
            outcome.structured_output_is_earlier,
            "only an earlier result has structured output; --get structured_output prints it",
        ),
        Code::EarlierError => if_ok(outcome.had_earlier_error, "an earlier result of this session was an error"),
        Code::StartupProblem => {
            let problems: Vec<_> = report.startup_problems.iter().map(String::as_str).collect();
            (!problems.is_empty()).then(|| format!("failed to load: {}", shorten(&problems.join(", "))))
        }
    }
}

pub fn unknown_denials(gap: Gap) -> String {
    format!("denials may have gone unseen: {}", gap.explanation())
}

fn refusals(report: &Report) -> Option<String> {
    let types = shorten(&table_text(&report.subagents_refused()?)).into_owned();
    let refusals = report.refusals.as_ref()?;
    let fork_is_off = |reason: &str| reason.to_lowercase().contains("'fork' not found");
    let mut reasons = refusals.values().map(|refusal| refusal.first_reason.as_str());
    let (reason, remedy) = match reasons.clone().find(|reason| fork_is_off(reason)) {
        Some(reason) => (reason, "; set CLAUDE_CODE_FORK_SUBAGENT=1 to allow forks"),
        None => (reasons.next()?, ""),
    };
    Some(format!("subagents were refused ({types}){remedy}. The CLI said: {}", shorten(reason)))
}
