//! The calls that an option asks about, and what became of each. It is empty unless one does.

pub mod fate;

use foldhash::HashMap;

use crate::claude::event::{Body, Event, ToolCall};
use crate::claude::{phrases, rule};
use crate::common::excerpt::first_plain_line;
use crate::run::calls::{CallKey, Calls};
use crate::run::extras::Extras;
use crate::run::news::News;
use fate::{Background, CallResult, Fate};

pub struct MadeCall {
    pub key: CallKey,
    /// Of its assistant event in the input, which puts the rows of several sessions in order.
    pub message_number: u64,
    pub tool: String,
    /// Or else its gist.
    pub target: Option<String>,
    /// None on the main thread.
    pub subagent_type: Option<String>,
    /// As the CLI wrote it.
    pub started_at: Option<String>,
}

pub struct RuleMatch {
    pub rule: String,
    /// The latest call that the rule covers.
    pub key: Option<CallKey>,
    call_id: String,
}

/// Where in the input an event stands, and whose it is.
pub struct Whereabouts<'a> {
    pub message_number: u64,
    /// None on the main thread.
    pub subagent_type: Option<&'a str>,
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
        let unmatched = |rule: &String| RuleMatch {
            rule: rule.clone(),
            key: None,
            call_id: String::new(),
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
        whereabouts: Whereabouts,
        news: &News,
        calls: &mut Calls,
    ) {
        let time = || event.time?.parse().ok();
        let keys = &news.keys;
        for key in &keys.succeeded {
            if let Some(fate) = self.fate_of(*key, calls) {
                fate.take_result(CallResult {
                    error: None,
                    time: time(),
                });
            }
        }
        match &event.body {
            Body::Assistant(message) => {
                for (call, made) in message.calls().zip(&keys.made) {
                    self.add_row(call, made.key, event.time, &whereabouts);
                    self.add_matches(call, made.key, calls);
                    self.follow_if_wanted(call.id, made.key, calls);
                }
            }
            Body::ToolResults(results) => {
                for (error, key) in results.errors.iter().zip(&keys.failed) {
                    if let Some(fate) = self.fate_of(*key, calls) {
                        let error = Some(first_plain_line(phrases::bare_error(&error.text)).into());
                        fate.take_result(CallResult {
                            error,
                            time: time(),
                        });
                    }
                }
                // Older versions do not say that a task is in the foreground; this result does.
                if results.agent.as_ref().is_some_and(|agent| agent.completed)
                    && let Some(fate) = keys.about.and_then(|key| self.fate_of(key, calls))
                {
                    fate.background = None;
                }
            }
            Body::TaskStarted(task) => {
                let Some(key) = news.background_call else {
                    return;
                };
                if calls.is_expected(task.call_id) {
                    self.fates.entry(calls.followed.original(key)).or_default();
                }
                if let Some(fate) = self.fate_of(key, calls) {
                    fate.background = Some(Background::default());
                }
            }
            Body::TaskUpdate(update) => {
                if let Some(fate) = news
                    .background_call
                    .and_then(|key| self.fate_of(key, calls))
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
        key: CallKey,
        time: Option<&str>,
        whereabouts: &Whereabouts,
    ) {
        if !self.has_rows {
            return;
        }
        self.rows.push(MadeCall {
            key,
            message_number: whereabouts.message_number,
            tool: call.tool.into(),
            target: call.target.or(call.gist.as_deref()).map(Into::into),
            subagent_type: whereabouts.subagent_type.map(Into::into),
            started_at: time.map(Into::into),
        });
    }

    fn add_matches(&mut self, call: &ToolCall, key: CallKey, calls: &mut Calls) {
        let mut replaced = Vec::new();
        for latest in &mut self.matches {
            if rule::covers(&latest.rule, call.as_candidate()) {
                let call_id = std::mem::replace(&mut latest.call_id, call.id.into());
                replaced.extend(latest.key.replace(key).map(|key| (call_id, key)));
            }
        }
        for (call_id, key) in replaced {
            self.follow_if_wanted(&call_id, key, calls);
        }
    }

    fn follow_if_wanted(&mut self, call_id: &str, key: CallKey, calls: &mut Calls) {
        if self.has_rows || self.matches.iter().any(|latest| latest.key == Some(key)) {
            self.fates.entry(key).or_default();
            calls.followed.follow(call_id, key);
        } else {
            self.fates.remove(&key);
            calls.followed.let_go(call_id, key);
        }
    }

    fn fate_of(&mut self, key: CallKey, calls: &Calls) -> Option<&mut Fate> {
        self.fates.get_mut(&calls.followed.original(key))
    }
}
