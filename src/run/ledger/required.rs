//! For `--require-call`: the last call that matches a rule.

use std::sync::Arc;

use super::fate::{CallOutcome, CommandStatus};
use super::followed::FollowedCall;
use crate::rule::{Candidate, MatchedCommand, Rule};
use crate::run::calls::CallKey;
use crate::run::calls::denials::Denials;

#[derive(Debug, PartialEq)]
pub struct RequiredCall {
    pub rule: String,
    pub last: Option<LastMatch>,
}

#[derive(Debug, PartialEq)]
pub struct LastMatch {
    pub row: u64,
    pub outcome: CallOutcome,
    /// Of each command in it that the rule matches, if it is ok.
    pub commands: Vec<CommandStatus>,
}

pub struct Required {
    rule: Arc<Rule>,
    last: Option<(FollowedCall, Vec<MatchedCommand>)>,
}

impl Required {
    pub fn new(rule: &Arc<Rule>) -> Self {
        Self {
            rule: Arc::clone(rule),
            last: None,
        }
    }

    pub fn offer(&mut self, call: &Candidate, follow: impl FnOnce() -> FollowedCall) {
        if self.rule.matches(call) {
            self.last = Some((follow(), self.rule.commands_in(call)));
        }
    }

    /// A hook may have rewritten a call, which the rule then matches only as it was denied.
    pub fn offer_denied(&mut self, call: &Candidate, key: CallKey, row: u64) {
        let is_later = self.last.as_ref().is_none_or(|(last, _)| row > last.row);
        if is_later && self.rule.matches(call) {
            self.last = Some((FollowedCall::denied(key, row), Vec::new()));
        }
    }

    pub fn finding(&self, denials: &Denials) -> RequiredCall {
        let last = self.last.as_ref().map(|(call, commands)| {
            let outcome = call.outcome(denials);
            let mut statuses = Vec::new();
            if outcome == CallOutcome::Ok {
                statuses.extend(
                    commands
                        .iter()
                        .map(|command| call.fate().status_of(command)),
                );
            }
            LastMatch {
                row: call.row,
                outcome,
                commands: statuses,
            }
        });
        RequiredCall {
            rule: self.rule.text.clone(),
            last,
        }
    }
}
