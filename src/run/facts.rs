//! All that is known of one session, by subject.

use super::api_state::ApiState;
use super::calls::{Calls, Keys};
use super::denials::{DenialNews, Denials};
use super::evidence::Evidence;
use super::process::Process;
use super::repeats::Repeats;
use super::replies::{Replies, Speech};
use super::results::Results;
use super::schedule::Schedule;
use super::spending::Spending;
use super::startup::Startup;
use super::subagent_calls::SubagentCalls;
use super::tasks::Tasks;
use super::tool_errors::ToolErrors;
use super::turns::Turns;
use super::work::WorkLog;
use crate::claude::event::{Body, Event, Role, TurnResult};

#[derive(Default)]
pub struct Facts {
    pub session_id: Option<String>,
    pub substance: Substance,
    pub startup: Startup,
    pub evidence: Evidence,
    pub turns: Turns,
    pub process: Process,
    pub results: Results,
    pub spending: Spending,
    pub replies: Replies,
    pub api: ApiState,
    pub calls: Calls,
    pub schedule: Schedule,
    pub tasks: Tasks,
    pub subagent_calls: SubagentCalls,
    pub denials: Denials,
    pub tool_errors: ToolErrors,
    pub work: WorkLog,
    repeats: Repeats,
}

/// How much of a session the input has shown. It only grows.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Substance {
    #[default]
    Nothing,
    OnlyResumeHooks,
    Session,
}

/// What one event added that a live output could not tell from the event alone.
#[derive(Default)]
pub struct News {
    /// The event was delivered twice, and added nothing.
    pub is_repeat: bool,
    pub keys: Keys,
    pub speech: Vec<Speech>,
    pub denials: Vec<DenialNews>,
}

impl News {
    pub(super) fn clear(&mut self) {
        self.is_repeat = false;
        self.keys.clear();
        self.speech.clear();
        self.denials.clear();
    }
}

impl Facts {
    /// `carried_index` is the `result_index` that the session before this one would have given
    /// next.
    pub(super) fn observe(&mut self, event: &Event, carried_index: Option<u64>, news: &mut News) {
        self.substance = self.substance.max(substance_of(event));
        let body = &event.body;
        if matches!(body, Body::Other | Body::ToolSucceeded | Body::Hook(_)) {
            return;
        }
        if self.repeats.is_repeat(event) {
            news.is_repeat = true;
            return;
        }
        // A subject may consult another. Each but `tasks` finds the other up to date.
        self.startup.observe(event);
        self.turns.observe(body);
        self.evidence.observe(body, &self.turns);
        self.results.observe(body);
        self.replies.observe(body, &mut news.speech);
        self.api.observe(body);
        self.calls.observe(body, &mut news.keys);
        let keys = &news.keys;
        self.tool_errors.observe(body, keys, &self.calls);
        self.schedule.observe(body, keys);
        self.tasks
            .observe(body, keys, self.turns.of_new_task(), &self.subagent_calls);
        self.subagent_calls.observe(body, keys);
        self.denials
            .observe(body, keys, &mut self.calls, &mut news.denials);
        self.work
            .observe(body, keys, &self.tasks, &self.subagent_calls);
        if let Body::Result(result) = body {
            self.take_result(result, carried_index);
        }
    }

    fn take_result(&mut self, result: &TurnResult, carried_index: Option<u64>) {
        self.process
            .take_result(result, self.turns.begun, carried_index);
        self.spending.take_result(result);
        let outcome = self
            .turns
            .settle(result, &self.replies, &self.tasks, &self.process);
        self.results.add(result, outcome);
        if !self.turns.owes_result() && self.tasks.running_subagents() == 0 {
            self.calls.come_to_rest();
        }
    }
}

fn substance_of(event: &Event) -> Substance {
    match &event.body {
        Body::Hook(hook) if hook.is_on_resume() => Substance::OnlyResumeHooks,
        _ if event.role == Role::Follows => Substance::Nothing,
        _ => Substance::Session,
    }
}
