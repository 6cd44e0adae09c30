//! The evidence that a session's input lacks.

use std::collections::BTreeSet;

use super::status::more_was_coming;
use crate::common::message::Message;
use crate::run::{Facts, LostCalls};

/// Evidence that is not in the input. Where several kinds apply, a message names the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Missing {
    /// The line with this number is damaged.
    DamagedLine(u64),
    Head,
    SkippedResult,
    /// A turn has no result, and the session has moved on without it.
    AbandonedTurn,
    AnyResult,
    /// The newest turn has no result, though one may still have been coming.
    TurnsResult,
    DenialList,
    /// A nested subagent asked for a further one, and the input leaves out whether that was denied.
    NestedDenials,
    Rounds,
    Duration,
    /// The input has only results, as with `--output-format json`.
    Conversation,
    /// The input has only results, and they give no counts of subagents.
    SubagentCounts,
    /// A session did some work, and does not show its permission mode.
    Mode,
    /// The reported cost leaves out a part of the work.
    Cost,
    /// A result does not say what each model cost.
    ModelCost,
    /// The CLI did not know a model's price.
    Price,
    /// A request to the model shows no input tokens.
    RequestSize,
    Calls(LostCalls),
    /// The call in this row may have changed files that are not listed.
    Changes(u64),
    /// No event states the value, or there is none to state.
    Value,
}

impl Missing {
    /// Whether a part of the input is lost that may have held anything.
    pub fn is_gap(self) -> bool {
        match self {
            Self::DamagedLine(_) | Self::Head => true,
            Self::SkippedResult
            | Self::AbandonedTurn
            | Self::AnyResult
            | Self::TurnsResult
            | Self::DenialList
            | Self::NestedDenials
            | Self::Rounds
            | Self::Duration
            | Self::Conversation
            | Self::SubagentCounts
            | Self::Mode
            | Self::Cost
            | Self::ModelCost
            | Self::Price
            | Self::RequestSize
            | Self::Calls(_)
            | Self::Changes(_)
            | Self::Value => false,
        }
    }

    /// Whether this evidence was lost, as opposed to never there or yet to come.
    pub fn is_loss(self) -> bool {
        match self {
            Self::DamagedLine(_) | Self::Head | Self::SkippedResult | Self::AbandonedTurn => true,
            Self::AnyResult
            | Self::TurnsResult
            | Self::DenialList
            | Self::NestedDenials
            | Self::Rounds
            | Self::Duration
            | Self::Conversation
            | Self::SubagentCounts
            | Self::Mode
            | Self::Cost
            | Self::ModelCost
            | Self::Price
            | Self::RequestSize
            | Self::Calls(_)
            | Self::Changes(_)
            | Self::Value => false,
        }
    }

    /// Explains this in a finding that stands beside the `evidence-missing` warning, which already
    /// says what was lost.
    pub fn brief_explanation(self) -> Message {
        if self.is_loss() {
            return Message::new("evidence is missing");
        }
        self.explanation()
    }

    pub fn explanation(self) -> Message {
        let say = Message::new;
        match self {
            Self::Head => {
                say("the start of a run is cut off").advise("give the filter the whole log")
            }
            Self::DamagedLine(line) => Message::new(format!(
                "the event on line {line} is cut off, in another encoding, or not valid JSON"
            )),
            Self::SkippedResult => say("an earlier result is not in the input")
                .advise("use --output-format stream-json --verbose, and keep all of it"),
            Self::AbandonedTurn => say(
                "an earlier turn has no result, so its denials, turns and time are not counted; \
                 claude was killed and resumed, or an old version dropped it",
            ),
            Self::Rounds => say("a result has no num_turns"),
            Self::Duration => {
                say("the input does not show the time of a turn, or of the wait before it")
            }
            Self::AnyResult => say("a run has no result to list its denials"),
            Self::TurnsResult => say("a turn has no result to list its denials"),
            Self::DenialList => say("a result has no permission_denials list"),
            Self::NestedDenials => {
                say("a nested subagent asked for another, and the input does not show the outcome")
                    .advise("run claude with --forward-subagent-text")
            }
            Self::Conversation => say("the input does not show the conversation"),
            Self::SubagentCounts => say("the input does not show which subagents ran"),
            Self::Mode => say("the input does not show the permission mode"),
            Self::Cost => {
                say("a part of the work has no reported cost, as after a kill or a resume")
            }
            Self::ModelCost => say("a result does not say what each model cost"),
            Self::Price => say("the CLI guessed a model's price"),
            Self::RequestSize => say("a request shows no tokens, as behind some gateways"),
            Self::Calls(LostCalls::DamagedResult) => {
                say("a tool's result is cut off or split, so what it did is unknown")
                    .advise("keep each line of claude's output whole")
            }
            Self::Calls(LostCalls::ResultWithoutCall) => {
                say("a tool's result answers a call that the input does not show")
                    .advise("keep all of claude's output")
            }
            Self::Calls(LostCalls::NotForwarded) => {
                say("a subagent made calls that the input does not show")
                    .advise("run claude with --forward-subagent-text")
            }
            Self::Changes(row) => {
                Message::new(format!("a call may have changed other files (row {row})"))
                    .point_to("--calls", "lists the rows")
                    .advise("if its command or tool changes none, name that with --harmless")
            }
            Self::Value => say("the input does not give it"),
        }
    }
}

/// All the evidence that one session's input lacks.
pub struct MissingEvidence(pub BTreeSet<Missing>);

impl MissingEvidence {
    pub fn of(facts: &Facts) -> Self {
        let Facts {
            evidence,
            results,
            turns,
            ..
        } = facts;
        let has_only_results = !evidence.saw_conversation;
        let has_subagent_counts = results.subagent_stats.by_type.is_some();
        let has_mode = !facts.startup.modes.is_empty();
        let lacks_result = turns.begun > results.count;
        let has_last_word = results.count > 0 && more_was_coming(facts).is_none();
        let mut missing = BTreeSet::new();
        if let Some(line) = evidence.damaged_line {
            missing.insert(Missing::DamagedLine(line));
        }
        for (kind, applies) in [
            (Missing::Head, evidence.head_is_cut),
            (Missing::SkippedResult, facts.process.skipped_a_result),
            (Missing::AnyResult, results.count == 0),
            (Missing::TurnsResult, lacks_result),
            (Missing::AbandonedTurn, lacks_result && has_last_word),
            (Missing::Rounds, results.one_lacked_rounds),
            (Missing::Duration, facts.clock.lacks_a_part),
            (Missing::DenialList, results.one_lacked_denial_list),
            (Missing::NestedDenials, facts.calls.has_unseen_request()),
            (Missing::Conversation, has_only_results),
            (
                Missing::SubagentCounts,
                has_only_results && !has_subagent_counts,
            ),
            (Missing::Mode, results.had_success && !has_mode),
        ] {
            if applies {
                missing.insert(kind);
            }
        }
        Self(missing)
    }
}
