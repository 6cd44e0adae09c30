//! A session's results: the last one whole, what the earlier ones add up to, and what came since.

use super::closed_turn::ClosedTurn;
use super::earlier_texts::EarlierTexts;
use crate::claude::SharedText;
use crate::claude::event::{Body, Compaction, ResultEvent, SubagentStats};
use crate::claude::turn_result::Origin;
use crate::common::tally::{Merge, raise_to};

/// What has come since the last result, or since the start. Anything but `Nothing` means that the
/// session did not end with that result.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum SinceResult {
    #[default]
    Nothing,
    OpenCompaction,
    FailedCompaction,
    /// A new turn has begun, or the main thread has gone on.
    Conversation,
    Damage,
}

/// The results before the closing run of follow-up turns. These, and not the last result, show what
/// became of the newest prompt.
#[derive(Default)]
pub struct BeforeFollowUps {
    pub successes: EarlierTexts,
    pub latest_error: Option<Box<ClosedTurn>>,
}

#[derive(Default)]
pub struct Results {
    pub last: Option<ClosedTurn>,
    pub since_last: SinceResult,
    pub count: u64,
    pub one_lacked_denial_list: bool,
    pub one_lacked_rounds: bool,
    pub had_success: bool,
    /// A result before the last was an error.
    pub had_earlier_error: bool,
    /// The number of results after the first that answer no prompt.
    pub follow_ups: u64,
    pub before_follow_ups: BeforeFollowUps,
    /// The latest structured output that answers the newest prompt.
    pub structured_output: Option<SharedText>,
    pub had_structured_output: bool,
    pub rounds: Option<u64>,
    /// The highest counts that any result gave, except that `unfinished` is the latest.
    pub subagent_stats: SubagentStats,
}

impl Results {
    pub fn observe(&mut self, body: &Body) {
        use SinceResult::*;
        self.since_last = match (body, self.since_last) {
            (Body::Result(_), _) => Nothing,
            (Body::Init(_), _) => Conversation,
            (Body::Assistant(message), _) if message.is_main_thread() => Conversation,
            (Body::TaskStarted(task), _) if task.is_slash_subagent() => Conversation,
            (Body::Status { compaction, .. }, Nothing | OpenCompaction) => match compaction {
                Compaction::Running => OpenCompaction,
                Compaction::Failed(_) => FailedCompaction,
                Compaction::NotRunning | Compaction::Succeeded => Nothing,
            },
            (Body::Compacted, OpenCompaction) => Nothing,
            (Body::Damaged { .. }, _) => Damage,
            (_, unchanged) => unchanged,
        };
    }

    pub fn add(&mut self, result: &ResultEvent, closed: ClosedTurn) {
        self.one_lacked_denial_list |= result.denials.is_none();
        self.one_lacked_rounds |= result.of_turn.rounds.is_none();
        self.had_success |= !closed.is_error();
        self.count += 1;
        self.rounds.merge(result.of_turn.rounds);
        self.keep_structured_output(result);
        self.keep_stats(&result.stats);
        let is_follow_up = closed.is_follow_up;
        if let Some(earlier) = self.last.replace(closed) {
            self.keep_earlier(earlier, is_follow_up);
        }
    }

    fn keep_earlier(&mut self, earlier: ClosedTurn, has_follow_up: bool) {
        self.had_earlier_error |= earlier.is_error();
        self.follow_ups += u64::from(has_follow_up);
        let kept = &mut self.before_follow_ups;
        if !has_follow_up {
            *kept = BeforeFollowUps::default();
        } else if earlier.is_error() {
            kept.latest_error = Some(Box::new(earlier));
        } else {
            kept.successes.offer(earlier.text, earlier.was_waiting);
        }
    }

    /// Keeps the prompt's structured output through a follow-up turn, which often ends in prose.
    fn keep_structured_output(&mut self, result: &ResultEvent) {
        // Versions that number no results give no origin either.
        let answers_new_prompt =
            result.index.is_some() && result.of_turn.origin != Origin::FollowUp;
        if let Some(output) = &result.of_turn.structured_output {
            self.structured_output = Some(output.clone());
            self.had_structured_output = true;
        } else if answers_new_prompt {
            self.structured_output = None;
        }
    }

    fn keep_stats(&mut self, latest: &SubagentStats) {
        let kept = &mut self.subagent_stats;
        kept.unfinished = latest.unfinished;
        kept.any_in_background |= latest.any_in_background;
        kept.failed = kept.failed.max(latest.failed);
        if let Some(by_type) = &latest.by_type {
            raise_to(kept.by_type.get_or_insert_default(), by_type);
        }
    }
}
