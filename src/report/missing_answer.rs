//! How a run that is over can still lack its answer. Each way is also a warning, which a user who
//! expects it can ignore.

use crate::claude::names::STRUCTURED_OUTPUT_TOOL;
use crate::common::message::Message;
use crate::run::{ClosedTurn, Facts};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MissingAnswer {
    TaskUnfinished,
    NoStructuredOutput,
    EarlierStructuredOutput,
    EmptyAnswer,
}

/// Work whose end the model never heard of, so that its last words are mostly "I will wait".
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnfinishedTask {
    Command,
    CommandOfSkill,
    Wakeup,
    CronJob,
}

/// Returns each way in which a successful result lacks its answer, the likeliest cause first.
pub fn missing_answers(last: &ClosedTurn, facts: &Facts) -> Vec<MissingAnswer> {
    let mut missing = Vec::new();
    if UnfinishedTask::of(last, facts).is_some() {
        missing.push(MissingAnswer::TaskUnfinished);
    }
    if last.result.structured_output.is_none() && facts.startup.offers_tool(STRUCTURED_OUTPUT_TOOL)
    {
        // An earlier answer does not do: the model gave it before it heard the rest.
        missing.push(if facts.results.had_structured_output {
            MissingAnswer::EarlierStructuredOutput
        } else {
            MissingAnswer::NoStructuredOutput
        });
    }
    // A slash command such as `/compact` has nothing to say.
    if last.result.slash_kind.is_none() && last.last_words().trim().is_empty() {
        missing.push(MissingAnswer::EmptyAnswer);
    }
    missing
}

impl MissingAnswer {
    pub const ALL: [Self; 4] = [
        Self::TaskUnfinished,
        Self::NoStructuredOutput,
        Self::EarlierStructuredOutput,
        Self::EmptyAnswer,
    ];

    /// Returns the code of the warning, as `--ignore` takes it.
    pub fn code(self) -> &'static str {
        match self {
            Self::TaskUnfinished => "task-unfinished",
            Self::NoStructuredOutput => "no-structured-output",
            Self::EarlierStructuredOutput => "earlier-structured-output",
            Self::EmptyAnswer => "empty-answer",
        }
    }

    pub fn describe(self, task: Option<UnfinishedTask>) -> Message {
        let what = match self {
            Self::TaskUnfinished => {
                task.map_or("a task was left unfinished", UnfinishedTask::describe)
            }
            Self::NoStructuredOutput => "structured output was asked for, and the model gave none",
            Self::EarlierStructuredOutput => {
                "the model gave structured output only in an earlier turn, before it heard the rest"
            }
            Self::EmptyAnswer => "the answer is empty, so the model may have stopped in mid-work",
        };
        Message::new(what).point_to(
            "--get last_message",
            "prints the model's last text, if it wrote any",
        )
    }
}

impl UnfinishedTask {
    pub fn of(last: &ClosedTurn, facts: &Facts) -> Option<Self> {
        if last.left_command_running {
            return Some(Self::Command);
        }
        if last.abandoned_skills_command() {
            return Some(Self::CommandOfSkill);
        }
        if facts.schedule.has_wakeup() {
            return Some(Self::Wakeup);
        }
        facts.schedule.has_job().then_some(Self::CronJob)
    }

    /// Whether the CLI may still be waiting for this task, to give the model another turn.
    pub fn may_start_turn(self) -> bool {
        match self {
            Self::Command | Self::Wakeup => true,
            Self::CommandOfSkill | Self::CronJob => false,
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Command => "a background command was still running at the last result",
            Self::CommandOfSkill => {
                "the skill answered before its background command ended, and the CLI stopped that"
            }
            Self::Wakeup => "the model scheduled a wake-up, and the run ended before it",
            Self::CronJob => "the model scheduled a cron job, which dies with the run",
        }
    }
}
