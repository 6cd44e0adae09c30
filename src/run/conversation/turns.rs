//! What the newest turn has shown, and whether each turn has had its result.

use super::closed_turn::{ClosedTurn, SlashSubagent, TurnSigns};
use super::process::Process;
use super::replies::Replies;
use crate::claude::event::{Assistant, Body, Compaction, ResultEvent};
use crate::claude::phrases;
use crate::claude::tools::TASK_STOP;
use crate::claude::turn_result::{Origin, TurnResult};
use crate::run::tasks::Tasks;

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    /// The turn has no `init` yet. A slash command does its work before that.
    #[default]
    BeforeInit,
    Running,
    /// The turn is running, or its result is held back, while the next turn's slash command has
    /// begun.
    Overtaken,
    Answered,
}

/// The signs of a follow-up turn since the previous result. Old versions show one in no other way.
#[derive(Clone, Copy, Default, PartialEq)]
enum FollowUpSigns {
    #[default]
    NoResultYet,
    Nothing,
    Notification,
    NotificationThenInit,
}

#[derive(Default)]
struct Turn {
    signs: TurnSigns,
    phase: Phase,
    has_reply: bool,
}

#[derive(Default)]
pub struct Turns {
    /// The number of `init` events.
    pub begun: u64,
    /// The number of turns begun, less the results seen. A result that is known to be the last
    /// clears it.
    owed: u64,
    /// A result or a slash command's subagent has come since the newest `init`, so a new task
    /// belongs to the next turn.
    is_past_newest: bool,
    newest: Turn,
    follow_up_signs: FollowUpSigns,
    /// A safety check cut the reply of an earlier turn whose result has yet to come.
    held_back_turn_was_cut: bool,
}

impl Turns {
    pub fn observe(&mut self, body: &Body) {
        self.observe_stops(body);
        match body {
            Body::Init(_) => self.begin(),
            Body::Assistant(message) if message.is_main_thread() => {
                let head_is_cut = self.begun == 0;
                let turn = self.open_turn();
                turn.signs.head_is_cut |= head_is_cut;
                turn.observe_reply(message);
            }
            Body::User(user) if user.is_main_thread() => {
                if user.reports_safety_stop {
                    self.open_turn().signs.cut_by_safety_check = true;
                }
                if let Some(error) = phrases::slash_error(user.text) {
                    self.open_turn().signs.blocked = Some(error.into());
                }
            }
            Body::Damaged {
                is_gap: true,
                may_be_reply,
                ..
            } => {
                let signs = &mut self.open_turn().signs;
                signs.may_hide_reply |= may_be_reply;
                signs.since_result.has_damaged_line = true;
            }
            Body::Status {
                compaction: Compaction::Failed(error),
                ..
            } => {
                self.open_turn().signs.since_result.compaction_error = Some(error.to_string());
            }
            Body::Status {
                compaction: Compaction::Succeeded,
                ..
            } => {
                self.open_turn().signs.since_result.compaction_error = None;
            }
            Body::ContinuationPrevented { reason } => {
                let turn = self.open_turn();
                if !turn.has_reply {
                    turn.signs.blocked = Some(reason.clone().unwrap_or_default());
                    turn.signs.hook_blocked_prompt = true;
                }
            }
            Body::RateLimit(limit) => {
                let signs = &mut self.open_turn().signs;
                signs.limit = Some(*limit);
                signs.needs_credits |= limit.needs_credits;
            }
            Body::TaskUpdate(update)
                if update.notifies && self.follow_up_signs == FollowUpSigns::Nothing =>
            {
                self.follow_up_signs = FollowUpSigns::Notification;
            }
            Body::Result(_) => self.is_past_newest = true,
            Body::TaskStarted(task) if task.is_slash_subagent() => {
                self.is_past_newest = true;
                let turn = self.open_turn();
                turn.signs.slash_task = Some(task.task_id.into());
                if turn.phase == Phase::Running {
                    turn.phase = Phase::Overtaken;
                }
            }
            _ => {}
        }
    }

    /// Notes what shows whether a forked skill's command was stopped on purpose.
    fn observe_stops(&mut self, body: &Body) {
        let signs = &mut self.newest.signs;
        match body {
            Body::TaskUpdate(update) if update.is_owned_by_subagent && update.was_stopped() => {
                signs.skills_command_stopped |= signs.slash_task.is_some();
            }
            Body::Assistant(message) if signs.slash_task.is_some() => {
                signs.called_task_stop |= message.calls().any(|call| call.tool == TASK_STOP);
            }
            _ => {}
        }
    }

    /// Returns the turn that new evidence is about. A turn that has its result is kept until now,
    /// for results that were held back.
    fn open_turn(&mut self) -> &mut Turn {
        if self.newest.phase == Phase::Answered {
            self.newest = Turn::default();
        }
        &mut self.newest
    }

    fn begin(&mut self) {
        let before = std::mem::take(&mut self.newest);
        if before.phase != Phase::Answered {
            self.held_back_turn_was_cut |= before.signs.cut_by_safety_check;
        }
        self.newest.signs = match before.phase {
            Phase::BeforeInit => before.signs,
            // The slash is this turn's, but the prompt and the reply were the earlier turn's.
            Phase::Overtaken => TurnSigns {
                blocked: None,
                hook_blocked_prompt: false,
                cut_by_safety_check: false,
                reply_error: None,
                ends_aborted: false,
                ..before.signs
            },
            Phase::Running => TurnSigns {
                since_result: before.signs.since_result,
                ..TurnSigns::default()
            },
            Phase::Answered => TurnSigns::default(),
        };
        // No reply comes before its `init`.
        self.newest.signs.may_hide_reply = false;
        self.newest.phase = Phase::Running;
        self.is_past_newest = false;
        if self.follow_up_signs == FollowUpSigns::Notification {
            self.follow_up_signs = FollowUpSigns::NotificationThenInit;
        }
        self.begun += 1;
        self.owed += 1;
    }

    /// Counts a result against the turns that are owed one, and pairs it with what the newest turn
    /// showed.
    pub fn settle(
        &mut self,
        event: &ResultEvent,
        replies: &Replies,
        tasks: &Tasks,
        process: &Process,
    ) -> ClosedTurn {
        let result = TurnResult {
            text: replies.one_copy_of(&event.of_turn.text),
            ..event.of_turn.clone()
        };
        let may_be_held_back = self.owed > 1 && !replies.end_in(&result);
        let signs = self.signs_for(&result, may_be_held_back);
        let text = if may_be_held_back {
            result.text.clone()
        } else {
            replies.whole_text_of(&result)
        };
        let closed = ClosedTurn {
            result,
            text,
            // The CLI holds a result back only while subagents run.
            was_waiting: may_be_held_back || replies.latest_was_waiting(),
            is_follow_up: self.is_follow_up(event),
            slash_subagent: slash_subagent(&signs, tasks),
            signs,
            left_command_running: tasks.has_background_command_since(process.first_turn),
        };

        self.follow_up_signs = FollowUpSigns::Nothing;
        if may_be_held_back && !closed.is_error() {
            self.owed -= 1;
            return closed;
        }
        self.owed = 0;
        // A slash that overtook the turn still waits for a result of its own.
        if self.newest.phase != Phase::Overtaken || closed.result.slash_kind.is_some() {
            self.newest.phase = Phase::Answered;
        }
        closed
    }

    /// Returns the newest turn's signs, less those that cannot be of this result's turn.
    fn signs_for(&mut self, result: &TurnResult, may_be_held_back: bool) -> TurnSigns {
        let mut signs = self.newest.signs.clone();
        let earlier_turn_was_cut = std::mem::take(&mut self.held_back_turn_was_cut);
        if may_be_held_back {
            signs.cut_by_safety_check = earlier_turn_was_cut;
        }
        // A result that was held back knows nothing of a later prompt that was blocked.
        if may_be_held_back && result.rounds.is_some_and(|rounds| rounds > 0) {
            signs.blocked = None;
            signs.hook_blocked_prompt = false;
        }
        if result.hook_blocked_prompt {
            signs.blocked.get_or_insert_default();
            signs.hook_blocked_prompt = true;
        }
        signs
    }

    fn is_follow_up(&self, event: &ResultEvent) -> bool {
        match event.of_turn.origin {
            Origin::FollowUp => true,
            Origin::Other => false,
            // The notification of a slash command's own subagent comes before its `init` too.
            Origin::Prompt => {
                event.index.is_none()
                    && self.follow_up_signs == FollowUpSigns::NotificationThenInit
                    && self.newest.signs.slash_task.is_none()
            }
        }
    }

    /// When the usage limit that stopped the newest turn ends.
    pub fn limit_resets_at(&self) -> Option<u64> {
        self.newest.signs.limit?.blocks_until()
    }

    /// The number of the turn that a task belongs to if it starts now. The first turn is 1.
    pub fn of_new_task(&self) -> u64 {
        self.begun + u64::from(self.is_past_newest)
    }

    pub fn owes_result(&self) -> bool {
        self.owed > 0
    }
}

impl Turn {
    fn observe_reply(&mut self, message: &Assistant) {
        self.phase = Phase::Running;
        self.has_reply = true;
        self.signs.ends_aborted = message.aborted;
        if message.calls().next().is_some() {
            self.signs.may_hide_reply = false;
            self.signs.cut_by_safety_check = false;
        }
        if message.slash_failed {
            self.signs.blocked.get_or_insert_default();
        }
        if let Some(error) = message.error {
            self.signs.reply_error = Some(error.into());
        }
    }
}

fn slash_subagent(signs: &TurnSigns, tasks: &Tasks) -> SlashSubagent {
    match signs.slash_task.as_ref().and_then(|id| tasks.get(id)) {
        Some(task) if task.failed => SlashSubagent::Failed,
        Some(task) if task.completed => SlashSubagent::Completed,
        Some(_) => SlashSubagent::Unfinished,
        None => SlashSubagent::Absent,
    }
}
