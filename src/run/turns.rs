//! What the newest turn has shown, and whether each turn has had its result.
//!
//! The CLI holds results back while subagents run, so the result that arrives next need not belong
//! to the newest turn; and older versions drop the held ones.

use std::rc::Rc;

use super::failure::{Failure, Marks};
use super::reply::says_the_same;
use crate::claude::event::{Assistant, Block, Body, Purpose, Shared, TurnResult};
use crate::claude::phrases;

#[derive(Default, PartialEq)]
enum Phase {
    /// Slash commands do their work before their turn's `init`.
    #[default]
    BeforeInit,
    Running,
    /// Running, or waiting for a result that is held back, while the next turn's command has begun.
    Overtaken,
    Answered,
}

#[derive(Default)]
pub struct Turn {
    pub marks: Marks,
    /// The call that scheduled a wake-up.
    pub wakeup: Option<String>,
    phase: Phase,
    replied: bool,
    /// The latest message that had text.
    message_id: String,
    message: Vec<Shared>,
}

#[derive(Default)]
pub struct Turns {
    pub newest: Turn,
    /// Turns begun, less results seen; cleared by a result that is known to be the last.
    owed: u64,
}

impl Turns {
    pub fn observe(&mut self, body: &Body) {
        match body {
            Body::Init(_) => self.begin(),
            Body::Assistant(reply) if reply.child.is_none() => self.current().observe_reply(reply),
            Body::User(user) if user.child.is_none() => {
                if let Some(error) = phrases::command_error(user.text) {
                    self.current().marks.blocked = Some(error.into());
                }
            }
            Body::ContinuationPrevented => {
                let turn = self.current();
                if !turn.replied {
                    turn.marks.blocked.get_or_insert_default();
                }
            }
            Body::ToolResults(results) => {
                self.newest
                    .wakeup
                    .take_if(|id| results.errors.iter().any(|error| error.call_id == *id));
            }
            Body::RateLimit(limit) => {
                let marks = &mut self.current().marks;
                marks.limit_blocks = limit.blocks;
                marks.needs_credits |= limit.needs_credits;
            }
            Body::TaskStarted(task) if task.is_command_subagent() => {
                let turn = self.current();
                (turn.marks.command_task, turn.marks.command_failed) =
                    (Some(task.task_id.to_string()), false);
                if turn.phase == Phase::Running {
                    turn.phase = Phase::Overtaken;
                }
            }
            Body::TaskUpdate(update)
                if self.newest.marks.command_task.as_deref() == Some(update.task_id) =>
            {
                self.newest.marks.command_failed |= update.failed();
            }
            _ => {}
        }
    }

    /// The turn that new evidence is about. An answered one is kept until then, for results that were held back.
    fn current(&mut self) -> &mut Turn {
        if self.newest.phase == Phase::Answered {
            self.newest = Turn::default();
        }
        &mut self.newest
    }

    fn begin(&mut self) {
        let Turn { marks, phase, .. } = std::mem::take(&mut self.newest);
        self.newest.marks = match phase {
            Phase::BeforeInit => marks,
            Phase::Overtaken => Marks {
                blocked: None,
                reply_error: None,
                ..marks
            },
            Phase::Running | Phase::Answered => Marks::default(),
        };
        self.newest.phase = Phase::Running;
        self.owed += 1;
    }

    /// Takes a result in payment, and tells whether it is an error.
    pub fn settle(&mut self, result: &TurnResult) -> Option<Failure> {
        let several_owed = self.owed > 1 && !self.newest.is_answered_by(result);
        // A result that was held back knows nothing of a later prompt that was blocked.
        let held_back = several_owed && result.turns.is_some_and(|turns| turns > 0);
        let failure = Failure::of(result, &self.newest.marks, held_back);
        self.owed = if several_owed && failure.is_none() {
            self.owed - 1
        } else {
            0
        };
        if self.owed == 0 && (self.newest.phase != Phase::Overtaken || result.is_local_command) {
            self.newest.phase = Phase::Answered;
        }
        failure
    }

    pub fn owes_result(&self) -> bool {
        self.owed > 0
    }
}

impl Turn {
    fn observe_reply(&mut self, reply: &Assistant) {
        (self.phase, self.replied) = (Phase::Running, true);
        if reply.command_failed {
            self.marks.blocked.get_or_insert_default();
        }
        if let Some(error) = &reply.error {
            self.marks.reply_error = Some(error.to_string());
        }
        let mut is_new_message = reply.message_id != Some(&self.message_id);
        for block in &reply.blocks {
            match block {
                Block::Text(text) => {
                    if std::mem::take(&mut is_new_message) {
                        reply
                            .message_id
                            .unwrap_or_default()
                            .clone_into(&mut self.message_id);
                        self.message.clear();
                    }
                    self.message.push(Rc::clone(text));
                }
                Block::Call(call) => match call.purpose {
                    Purpose::ScheduleWakeup => self.wakeup = Some(call.id.to_string()),
                    Purpose::CancelWakeup => self.wakeup = None,
                    _ => {}
                },
            }
        }
    }

    fn is_answered_by(&self, result: &TurnResult) -> bool {
        match self.message.last() {
            Some(last) => [std::slice::from_ref(last), &self.message]
                .iter()
                .any(|text| says_the_same(&result.text, text)),
            None => result.structured_output.is_some(),
        }
    }
}
