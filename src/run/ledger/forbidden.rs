//! For `--forbid-call`: the first call that matches a rule and was not denied.

use std::sync::Arc;

use super::fate::CallOutcome;
use super::followed::FollowedCall;
use super::queue::{Moment, Queue};
use crate::rule::{Candidate, Rule};
use crate::run::calls::denials::Denials;

#[derive(Debug, PartialEq)]
pub struct ForbiddenCall {
    pub rule: String,
    pub row: u64,
    pub sighting: Sighting,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sighting {
    Match,
    /// In a line that could not be read as shell.
    Mention,
}

pub struct Forbidden {
    rule: Arc<Rule>,
    queue: Queue<Sighting>,
    pub(super) first: Option<ForbiddenCall>,
}

impl Forbidden {
    pub fn new(rule: &Arc<Rule>) -> Self {
        Self {
            rule: Arc::clone(rule),
            queue: Queue::new(),
            first: None,
        }
    }

    pub fn offer(&mut self, call: &Candidate, follow: impl FnOnce() -> FollowedCall) {
        if self.first.is_some() {
            return;
        }
        if self.rule.matches(call) {
            self.queue.push(follow(), Sighting::Match);
        } else if self.rule.is_mentioned_unread(call) {
            self.queue.push(follow(), Sighting::Mention);
        }
    }

    pub fn catch_up(&mut self, moment: Moment, denials: &Denials) {
        while let Some((call, sighting)) = self.queue.pop(moment, denials) {
            if call.outcome(denials) != CallOutcome::Denied {
                self.first = Some(ForbiddenCall {
                    rule: self.rule.text.clone(),
                    row: call.row,
                    sighting,
                });
                self.queue = Queue::new();
            }
        }
    }
}
