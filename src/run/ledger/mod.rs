//! The calls that an option asks about, and what became of each. It is empty unless one does.

pub mod fate;

use foldhash::HashMap;

use crate::claude::event::{Body, Event, ToolCall};
use crate::claude::phrases;
use crate::common::excerpt::first_plain_line;
use crate::rule::{Candidate, Rule};
use crate::run::calls::{CallKey, Calls, Made};
use crate::run::extras::Extras;
use crate::run::news::News;
use fate::{Background, CallResult, Fate};

pub struct MadeCall {
    pub key: CallKey,
    pub row: u64,
    pub tool: String,
    /// Or else its gist.
    pub target: Option<String>,
    /// None on the main thread.
    pub subagent_type: Option<String>,
    /// As the CLI wrote it.
    pub started_at: Option<String>,
}

pub struct RuleMatch {
    pub rule: Rule,
    /// The latest call that the rule covers.
    pub key: Option<CallKey>,
    pub row: u64,
}

#[derive(Default)]
pub struct Ledger {
    pub rows: Vec<MadeCall>,
    /// One for each rule.
    pub matches: Vec<RuleMatch>,
    /// Of the calls in those two, and of any whose task came before it.
    pub fates: HashMap<CallKey, Fate>,
    has_rows: bool,
}

impl Ledger {
    pub fn new(extras: &Extras) -> Self {
        let unmatched = |rule: &Rule| RuleMatch {
            rule: rule.clone(),
            key: None,
            row: 0,
        };
        Self {
            matches: extras.call_rules.iter().map(unmatched).collect(),
            has_rows: extras.call_rows,
            ..Self::default()
        }
    }

    pub fn observe(
        &mut self,
        event: &Event,
        subagent_type: Option<&str>,
        news: &News,
        calls: &mut Calls,
    ) {
        let time = || event.time?.parse().ok();
        let keys = &news.keys;
        for key in &keys.succeeded {
            if let Some(fate) = self.fates.get_mut(key) {
                fate.take_result(CallResult {
                    error: None,
                    time: time(),
                });
            }
        }
        match &event.body {
            Body::Assistant(message) => {
                for (call, made) in message.calls().zip(&keys.made) {
                    self.add_row(call, *made, event.time, subagent_type);
                    self.add_matches(call, *made, calls);
                    self.follow_if_wanted(made.key, calls);
                }
            }
            Body::ToolResults(results) => {
                for (error, key) in results.errors.iter().zip(&keys.failed) {
                    if let Some(fate) = self.fates.get_mut(key) {
                        let error = Some(first_plain_line(phrases::bare_error(&error.text)).into());
                        fate.take_result(CallResult {
                            error,
                            time: time(),
                        });
                    }
                }
                // Older versions do not say that a task is in the foreground; this result does.
                if results.agent.as_ref().is_some_and(|agent| agent.completed)
                    && let Some(fate) = keys.about.and_then(|key| self.fates.get_mut(&key))
                {
                    fate.background = None;
                }
            }
            Body::TaskStarted(task) => {
                let Some(key) = news.background_call else {
                    return;
                };
                if calls.is_expected(task.call_id) {
                    self.fates.entry(key).or_default();
                }
                if let Some(fate) = self.fates.get_mut(&key) {
                    fate.background = Some(Background::default());
                }
            }
            Body::TaskUpdate(update) => {
                if let Some(fate) = news
                    .background_call
                    .and_then(|key| self.fates.get_mut(&key))
                {
                    fate.take_update(update, time());
                }
            }
            _ => {}
        }
    }

    fn add_row(
        &mut self,
        call: &ToolCall,
        made: Made,
        time: Option<&str>,
        subagent_type: Option<&str>,
    ) {
        if !self.has_rows {
            return;
        }
        self.rows.push(MadeCall {
            key: made.key,
            row: made.row,
            tool: call.tool.into(),
            target: call.target.or(call.gist.as_deref()).map(Into::into),
            subagent_type: subagent_type.map(Into::into),
            started_at: time.map(Into::into),
        });
    }

    fn add_matches(&mut self, call: &ToolCall, made: Made, calls: &mut Calls) {
        let mut replaced = Vec::new();
        for latest in &mut self.matches {
            if latest.rule.matches(Candidate::of_call(call)) {
                replaced.extend(latest.key.replace(made.key));
                latest.row = made.row;
            }
        }
        for key in replaced {
            self.follow_if_wanted(key, calls);
        }
    }

    fn follow_if_wanted(&mut self, key: CallKey, calls: &mut Calls) {
        if self.has_rows || self.matches.iter().any(|latest| latest.key == Some(key)) {
            let fate = self.fates.entry(key).or_default();
            fate.lease = fate.lease.take().or_else(|| calls.lease(key));
        } else {
            self.fates.remove(&key);
        }
    }
}
