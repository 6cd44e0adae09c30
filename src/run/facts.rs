//! All that is known of one session, by subject.

use super::account::api_state::ApiState;
use super::account::clock::Clock;
use super::account::spending::Spending;
use super::account::work::WorkLog;
use super::calls::coverage::Coverage;
use super::calls::schedule::Schedule;
use super::calls::{CallKeys, Calls, FullText};
use super::conversation::evidence::Evidence;
use super::conversation::process::Process;
use super::conversation::replies::Replies;
use super::conversation::results::Results;
use super::conversation::startup::{NameLists, Startup};
use super::conversation::turns::Turns;
use super::conversation::waiting::Waiting;
use super::observation::Observation;
use super::repeats::Repeats;
use super::retention::{CallsKept, Originals, Retention};
use super::tasks::subagent_calls::SubagentCalls;
use super::tasks::{Tasks, type_of_child};
use crate::claude::event::{Assistant, Body, Event, ResultEvent, SessionRole};

#[derive(Default)]
pub struct Facts {
    pub session_id: Option<String>,
    pub presence: Presence,
    pub startup: Startup,
    pub evidence: Evidence,
    pub turns: Turns,
    pub process: Process,
    pub results: Results,
    pub spending: Spending,
    pub clock: Clock,
    pub replies: Replies,
    pub api: ApiState,
    pub calls: Calls,
    pub schedule: Schedule,
    pub tasks: Tasks,
    pub subagent_calls: SubagentCalls,
    pub coverage: Coverage,
    pub work: WorkLog,
    pub originals: Originals,
    waiting: Waiting,
    repeats: Repeats,
}

/// How much of a session the input has shown. It only grows.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    #[default]
    Nothing,
    OnlyResumeHooks,
    Session,
}

/// What a session cannot know of an event by itself.
pub(super) struct Context<'a> {
    pub retention: &'a Retention,
    pub name_lists: &'a mut NameLists,
    /// The number of calls in the input so far.
    pub calls_before: u64,
    /// The `result_index` that the previous session would have given next.
    pub carried_index: Option<u64>,
}

impl Facts {
    pub(super) fn new(retention: &Retention) -> Self {
        Self {
            calls: Calls::new(retention.calls),
            ..Self::default()
        }
    }

    pub(super) fn observe(
        &mut self,
        event: &Event,
        context: Context,
        observation: &mut Observation,
    ) {
        if self.repeats.is_repeat(event) {
            observation.is_repeat = true;
            return;
        }
        self.presence = self.presence.max(presence_of(event));
        self.startup.observe(&event.body, context.name_lists);
        self.clock
            .observe(event, || self.tasks.has_report_for_model());
        if !matches!(
            event.body,
            Body::Other | Body::ToolSucceeded { .. } | Body::Hook(_)
        ) {
            self.observe_evidence(&event.body, &context, observation);
        }
        self.observe_retained(event, &context, observation);
        if let Body::Result(_) = event.body {
            self.note_if_idle();
        }
    }

    /// Passes an event to each part of the facts. The order matters where one part consults
    /// another: all but `process` and `tasks` find the other up to date.
    fn observe_evidence(&mut self, body: &Body, context: &Context, observation: &mut Observation) {
        self.turns.observe(body);
        observation.is_restart = self.process.observe(body, self.turns.begun, || {
            let is_in_call = || self.calls.open().any(|call| call.parent.is_none());
            self.tasks.has_report_for_model() && !is_in_call()
        });
        self.evidence.observe(body, &self.turns);
        self.results.observe(body);
        self.api.observe(body);
        self.calls
            .observe(body, context.calls_before, &mut observation.keys);
        let keys = &observation.keys;
        self.schedule.observe(body, keys);
        let turn = self.turns.of_new_task();
        observation.task_call = self.tasks.observe(body, keys, turn, &self.subagent_calls);
        self.waiting
            .observe(body, &self.tasks, self.process.first_turn);
        self.replies.observe(
            body,
            self.waiting.is_waiting(),
            &mut observation.reply_pieces,
        );
        self.subagent_calls.observe(body, keys);
        self.work
            .observe(body, keys, &self.tasks, &self.subagent_calls);
        if let Body::TaskUpdate(update) = body
            && let Some(call) = self.tasks.call_of_nesting_subagent(update)
        {
            self.calls.note_nested_request(call);
        }
        if let Body::Result(result) = body {
            self.take_result(result, context.carried_index);
        }
    }

    fn observe_retained(
        &mut self,
        event: &Event,
        context: &Context,
        observation: &mut Observation,
    ) {
        self.originals.observe(event, context.retention);
        if context.retention.calls == CallsKept::Latest {
            return;
        }
        self.calls.observe_ends(
            event,
            observation.task_call,
            context.calls_before,
            &mut observation.keys,
        );
        if context.retention.calls == CallsKept::All {
            self.coverage
                .observe(&event.body, &observation.keys, &self.tasks);
            // A result of a session that is not yet open comes here too.
            let is_own =
                event.session_id.is_none() || event.session_id == self.session_id.as_deref();
            if is_own && self.turns.owes_result() {
                self.coverage.observe_in_turn(event, &self.calls);
            }
            if let Body::Assistant(message) = &event.body {
                self.describe_calls(message, event.time, &observation.keys, context.retention);
            }
        }
    }

    /// Adds the details of a call that only `--calls` and rules need.
    fn describe_calls(
        &mut self,
        message: &Assistant,
        time: Option<&str>,
        keys: &CallKeys,
        retention: &Retention,
    ) {
        let type_of = |child| type_of_child(child, keys.parent, &self.tasks, &self.subagent_calls);
        for (made, known) in message.calls().zip(&keys.made) {
            let Some(call) = self.calls.get_mut(known.key) else {
                continue;
            };
            call.agent = message.child.as_ref().map(type_of).map(Into::into);
            call.started_at = time.map(Into::into);
            call.search_glob = made.search_glob.map(Into::into);
            call.asks_for_isolation = made.asks_for_isolation;
            call.turn = self.turns.begun;
            call.cwd = self.startup.cwd.clone();
            let Some(arguments) = made.arguments else {
                continue;
            };
            let mut tools = retention.tools_with_arguments.iter();
            if tools.any(|tool| tool.matches(made.tool)) {
                call.arguments = arguments.scalars();
            }
            if retention.full_text {
                call.full_text = Some(Box::new(FullText {
                    input: arguments.to_compact_json(),
                    output: None,
                }));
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
        self.clock
            .take_result(result, &closed, self.turns.owes_result());
        self.results.add(result, closed);
    }

    fn note_if_idle(&mut self) {
        if !self.turns.owes_result() && self.tasks.running_subagents() == 0 {
            self.calls.become_idle();
        }
    }
}

fn presence_of(event: &Event) -> Presence {
    match &event.body {
        Body::Hook(hook) if hook.is_on_resume() => Presence::OnlyResumeHooks,
        _ if event.role == SessionRole::Follows => Presence::Nothing,
        _ => Presence::Session,
    }
}
