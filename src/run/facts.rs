//! All that is known of one session, by subject.

use super::account::api_state::ApiState;
use super::account::spending::Spending;
use super::account::work::WorkLog;
use super::calls::coverage::Coverage;
use super::calls::schedule::Schedule;
use super::calls::{Calls, Keys};
use super::conversation::evidence::Evidence;
use super::conversation::process::Process;
use super::conversation::replies::Replies;
use super::conversation::results::Results;
use super::conversation::startup::Startup;
use super::conversation::turns::Turns;
use super::extras::{CallsKept, Extras, Originals};
use super::news::News;
use super::repeats::Repeats;
use super::tasks::subagent_calls::SubagentCalls;
use super::tasks::{Tasks, type_of_child};
use crate::claude::event::{Assistant, Body, Event, ResultEvent, Role};
use crate::claude::names::matches_tool;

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
    pub coverage: Coverage,
    pub work: WorkLog,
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
    /// The number of calls in the input so far.
    pub calls_before: u64,
    /// The `result_index` that the session before this one would have given next.
    pub carried_index: Option<u64>,
}

impl Facts {
    pub(super) fn new(extras: &Extras) -> Self {
        Self {
            calls: Calls::new(extras.calls),
            ..Self::default()
        }
    }

    pub(super) fn observe(&mut self, event: &Event, context: Context, news: &mut News) {
        if self.repeats.is_repeat(event) {
            news.is_repeat = true;
            return;
        }
        self.substance = self.substance.max(substance_of(event));
        self.startup.observe(event);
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
            let is_in_call = || self.calls.open().any(|call| call.parent.is_none());
            self.tasks.has_report_for_model() && !is_in_call()
        });
        self.turns.observe(body);
        self.evidence.observe(body, &self.turns);
        self.results.observe(body);
        self.replies.observe(body, &mut news.speech);
        self.api.observe(body);
        self.calls
            .observe(body, context.calls_before, &mut news.keys);
        let keys = &news.keys;
        self.schedule.observe(body, keys);
        let turn = self.turns.of_new_task();
        news.task_call = self.tasks.observe(body, keys, turn, &self.subagent_calls);
        self.subagent_calls.observe(body, keys);
        self.work
            .observe(body, keys, &self.tasks, &self.subagent_calls);
        if let Body::Result(result) = body {
            self.take_result(result, context.carried_index);
        }
    }

    fn observe_extras(&mut self, event: &Event, context: &Context, news: &mut News) {
        self.originals.observe(event, context.extras);
        if context.extras.calls == CallsKept::Latest {
            return;
        }
        self.calls
            .observe_ends(event, news.task_call, &mut news.keys);
        if context.extras.calls == CallsKept::All {
            self.coverage.observe(&event.body, &news.keys, &self.tasks);
            if let Body::Assistant(message) = &event.body {
                self.describe_calls(message, event.time, &news.keys, context.extras);
            }
        }
    }

    /// Adds what only rows and rules ask of a call.
    fn describe_calls(
        &mut self,
        message: &Assistant,
        time: Option<&str>,
        keys: &Keys,
        extras: &Extras,
    ) {
        let type_of = |child| type_of_child(child, keys.parent, &self.tasks, &self.subagent_calls);
        for (made, known) in message.calls().zip(&keys.made) {
            let Some(call) = self.calls.get_mut(known.key) else {
                continue;
            };
            call.agent = message.child.as_ref().map(type_of).map(Into::into);
            call.started_at = time.map(Into::into);
            call.cwd = self.startup.cwd.clone();
            let mut tools = extras.tools_with_arguments.iter();
            if let Some(arguments) = made.arguments
                && tools.any(|tool| matches_tool(tool, made.tool))
            {
                call.arguments = arguments.scalars();
            }
        }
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
