//! All that is known of one session, by subject.

use super::account::api_state::ApiState;
use super::account::spending::Spending;
use super::account::work::WorkLog;
use super::calls::Calls;
use super::calls::denials::Denials;
use super::calls::schedule::Schedule;
use super::calls::tool_errors::ToolErrors;
use super::conversation::evidence::Evidence;
use super::conversation::process::Process;
use super::conversation::replies::Replies;
use super::conversation::results::Results;
use super::conversation::startup::{NameLists, Startup};
use super::conversation::turns::Turns;
use super::extras::{Extras, Originals};
use super::ledger::{Findings, Ledger, Surroundings};
use super::news::News;
use super::repeats::Repeats;
use super::tasks::subagent_calls::SubagentCalls;
use super::tasks::{Tasks, type_of_child};
use crate::claude::event::{Body, Event, ResultEvent, Role};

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
    ledger: Option<Box<Ledger>>,
    pub originals: Originals,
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

/// What a session cannot know of an event by itself.
pub(super) struct Context<'a> {
    pub extras: &'a Extras,
    pub name_lists: &'a mut NameLists,
    /// The number of calls in the input so far.
    pub calls_before: u64,
    /// The `result_index` that the session before this one would have given next.
    pub carried_index: Option<u64>,
}

impl Facts {
    pub(super) fn new(extras: &Extras) -> Self {
        let mut facts = Self::default();
        if extras.follows_calls() {
            facts.ledger = Some(Box::new(Ledger::new(extras)));
        }
        facts
    }

    pub(super) fn observe(&mut self, event: &Event, context: Context, news: &mut News) {
        if self.repeats.is_repeat(event) {
            news.is_repeat = true;
            return;
        }
        self.substance = self.substance.max(substance_of(event));
        self.startup.observe(event, context.name_lists);
        if !matches!(
            event.body,
            Body::Other | Body::ToolSucceeded | Body::Hook(_)
        ) {
            self.observe_evidence(&event.body, &context, news);
        }
        self.observe_extras(event, &context, news);
        if let Body::Result(_) = event.body {
            self.rest_if_idle();
        }
    }

    /// A subject may consult another. Each but `process` and `tasks` finds the other up to date.
    fn observe_evidence(&mut self, body: &Body, context: &Context, news: &mut News) {
        news.is_restart = self.process.observe(body, || {
            let is_in_call = self.calls.open().any(|call| call.parent.is_none());
            self.tasks.has_report_for_model() && !is_in_call
        });
        self.turns.observe(body);
        self.evidence.observe(body, &self.turns);
        self.results.observe(body);
        self.replies.observe(body, &mut news.speech);
        self.api.observe(body);
        self.calls
            .observe(body, context.calls_before, &mut news.keys);
        let keys = &news.keys;
        self.tool_errors.observe(body, keys, &self.calls);
        self.schedule.observe(body, keys, &mut self.calls);
        let turn = self.turns.of_new_task();
        news.task_call = self.tasks.observe(body, keys, turn, &self.subagent_calls);
        self.subagent_calls.observe(body, keys);
        self.denials
            .observe(body, keys, &mut self.calls, &mut news.denials);
        self.work
            .observe(body, keys, &self.tasks, &self.subagent_calls);
        if let Body::Result(result) = body {
            self.take_result(result, context.carried_index);
        }
    }

    fn observe_extras(&mut self, event: &Event, context: &Context, news: &mut News) {
        self.originals.observe(event, context.extras);
        self.calls
            .observe_successes(&event.successes, &mut news.keys);
        let Some(ledger) = &mut self.ledger else {
            return;
        };
        let child = match &event.body {
            Body::Assistant(message) => message.child.as_ref(),
            _ => None,
        };
        let type_of =
            |child| type_of_child(child, news.keys.parent, &self.tasks, &self.subagent_calls);
        let around = Surroundings {
            subagent_type: child.map(type_of),
            calls: &mut self.calls,
            denials: &self.denials,
            tasks: &self.tasks,
            folder: self.startup.cwd.as_deref(),
        };
        ledger.observe(event, news, around);
    }

    fn take_result(&mut self, result: &ResultEvent, carried_index: Option<u64>) {
        self.process
            .take_result(result, self.turns.begun, carried_index);
        self.spending.take_result(result);
        let closed = self
            .turns
            .settle(result, &self.replies, &self.tasks, &self.process);
        self.results.add(result, closed);
    }

    fn rest_if_idle(&mut self) {
        if self.turns.owes_result() || self.tasks.running_subagents() > 0 {
            return;
        }
        self.calls.come_to_rest();
        if let Some(ledger) = &mut self.ledger {
            ledger.come_to_rest(&self.denials);
        }
    }

    /// At the end of the input. They are empty unless an option asked.
    pub fn take_findings(&mut self) -> Findings {
        match self.ledger.take() {
            Some(ledger) => ledger.finish(&self.denials),
            None => Findings::default(),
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
