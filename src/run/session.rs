//! How the latest session ended: its status, and its answer if it has a final one.

use std::rc::Rc;

use super::background::Background;
use super::failure::{self, Failure};
use super::turns::Turns;
use crate::report::{Outcome, Status};
use crate::stream::event::{Assistant, Body, TurnResult};

const RIGHT_FLAGS: &str = "run claude -p with --output-format stream-json --verbose";

/// The most telling thing seen since the last result, or since the start.
#[derive(Default)]
enum Since {
    #[default]
    Nothing,
    Text(String),
    Transcript,
    Conversation,
    Damage,
}

#[derive(Default)]
pub struct Session {
    /// Filled in as events arrive; `finish` adds the status.
    outcome: Outcome,
    turns: Turns,
    background: Background,
    last_message: Option<Rc<String>>,
    last_result: Option<(Box<TurnResult>, Option<Failure>)>,
    since: Since,
}

impl Session {
    pub fn id(&self) -> Option<&str> {
        self.outcome.session_id.as_deref()
    }

    pub fn has_result(&self) -> bool {
        self.last_result.is_some()
    }

    pub fn set_id(&mut self, id: String) {
        self.outcome.session_id = Some(id);
    }

    pub fn observe(&mut self, body: Body) {
        let turn = &mut self.turns.newest;
        match body {
            Body::Init(init) => {
                self.outcome.identity = init.identity;
                self.turns.begin();
                self.model_acted();
            }
            Body::Assistant(reply) if reply.parent_call.is_none() => self.observe_reply(reply),
            Body::ContinuationPrevented => turn.marks.prompt_blocked |= !turn.replied,
            Body::RateLimit { rejected, resets_at } => {
                turn.marks.limit_rejected = rejected;
                self.outcome.resets_at = resets_at.filter(|_| rejected);
            }
            Body::TaskStarted(task) => self.background.start(task),
            Body::TaskUpdate(update) => self.background.update(&update),
            Body::Result(result) => self.observe_result(result),
            Body::Damaged { .. } => self.since = Since::Damage,
            Body::Text(line) if matches!(self.since, Since::Nothing) => self.since = Since::Text(line),
            Body::TranscriptEntry if !self.has_result() => self.since = Since::Transcript,
            _ => {}
        }
    }

    fn model_acted(&mut self) {
        self.background.model_heard();
        self.since = Since::Conversation;
        if let Some((stale, _)) = &mut self.last_result {
            // It can no longer be the answer, and may be large.
            stale.text = None;
        }
    }

    fn observe_reply(&mut self, reply: Assistant) {
        self.model_acted();
        let turn = &mut self.turns.newest;
        turn.replied = true;
        turn.marks.prompt_blocked |= reply.command_failed;
        turn.marks.reply_rate_limited |= reply.rate_limited;
        if let Some(text) = reply.last_text.map(Rc::new) {
            if !reply.synthetic {
                self.last_message = Some(Rc::clone(&text));
            }
            turn.last_text = Some(text);
        }
    }

    fn observe_result(&mut self, mut result: Box<TurnResult>) {
        let failure = self.turns.settle(&result);
        let outcome = &mut self.outcome;
        outcome.had_earlier_error |= matches!(self.last_result, Some((_, Some(_))));
        outcome.running_commands = self.background.running_commands();
        outcome.structured_output_is_earlier =
            result.structured_output.is_none() && outcome.structured_output.is_some();
        outcome.structured_output = result.structured_output.take().or(outcome.structured_output.take());
        outcome.cost_usd = result.cost_usd;
        outcome.tokens = result.tokens;
        outcome.api_error_status = failure.map_or(result.api_error_status, |failure| failure.api_status);
        if result.text == self.last_message {
            // Keep one copy, not two.
            result.text.clone_from(&self.last_message);
        }
        self.last_result = Some((result, failure));
        self.since = Since::Nothing;
    }

    pub fn finish(self) -> Outcome {
        let why_incomplete = self.why_incomplete();
        let Self { mut outcome, last_message, last_result, turns, .. } = self;
        // The turn shares the last message, which would otherwise be copied.
        drop(turns);
        outcome.last_message = last_message.map(Rc::unwrap_or_clone);
        match last_result.filter(|_| why_incomplete.is_none()) {
            None => (outcome.status, outcome.reason) = (Status::Incomplete, why_incomplete),
            Some((result, Some(failure))) => {
                outcome.status = if failure.retryable { Status::Retryable } else { Status::Error };
                outcome.reason = Some(failure::reason(*result));
            }
            Some((result, None)) => {
                let structured = outcome.structured_output.as_ref().filter(|_| !outcome.structured_output_is_earlier);
                outcome.answer =
                    Some(structured.cloned().or_else(|| result.text.map(Rc::unwrap_or_clone)).unwrap_or_default());
                outcome.status = Status::Ok;
            }
        }
        outcome
    }

    fn why_incomplete(&self) -> Option<String> {
        let Some((result, failure)) = &self.last_result else {
            return Some(self.why_no_result());
        };
        let stop = result.terminal_reason.as_deref().filter(|r| !matches!(*r, "completed" | "stop_hook_prevented"));
        Some(match &self.since {
            Since::Damage => "an event after the last result is cut off or is not valid JSON".into(),
            Since::Conversation => "the run went on after its last result, and was stopped before the next".into(),
            _ if self.turns.owes_result() => "the newest turn has no result; the output was cut off".into(),
            _ if failure.is_some() => return None,
            _ if stop.is_some() => format!("the run stopped early, with terminal_reason {}", stop?),
            _ if result.turns == Some(0) && result.origin.is_some() => {
                "the last result only opens a resumed run, which was stopped before it answered".into()
            }
            _ => format!(
                "the model never heard how its {} ended; give it more time",
                self.background.unheard(result.stats.unfinished)?
            ),
        })
    }

    fn why_no_result(&self) -> String {
        match &self.since {
            Since::Nothing if self.id().is_none() => {
                "the input is empty, or has no event of a run; see what claude wrote to stderr".into()
            }
            Since::Text(line) => format!("the input is text, not events; {RIGHT_FLAGS}. Its last line: {line}"),
            Since::Transcript => format!("the input is a saved transcript, which holds no results; {RIGHT_FLAGS}"),
            Since::Damage => "there is no result, and the last event is cut off or is not valid JSON".into(),
            _ => "there is no result; claude was stopped, or its output was cut off".into(),
        }
    }
}
