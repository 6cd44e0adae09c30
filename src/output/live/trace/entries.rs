//! Which events a person wants to read, and in what words.

use std::rc::Rc;

use jiff::Timestamp;

use super::TraceOutput;
use super::layout::{Entry, Tone};
use super::view::SessionView;
use super::wording::{self, one_line};
use crate::claude::event::{
    Assistant, Block, Body, Compaction, Event, Hook, Init, SubagentSource, TaskStarted, TaskUpdate,
    ToolResults, User,
};
use crate::claude::names::UNKNOWN;
use crate::claude::phrases;
use crate::output::Style;
use crate::run::{CallKey, CallKeys, Observation, Session};

/// Writes the entries of one event.
pub struct EntryWriter<'a> {
    pub output: &'a mut TraceOutput,
    pub view: &'a mut SessionView,
    pub style: &'a Style,
    pub position: usize,
    pub session: &'a Session,
    /// The name of the subagent that the event comes from.
    pub subagent: Option<Rc<str>>,
}

impl EntryWriter<'_> {
    pub fn event(&mut self, event: &Event, observation: &Observation) {
        if observation.is_restart {
            self.restart();
        }
        self.view.timeline.advance(event.time);
        if is_work(&event.body) {
            self.view.last_work = self.view.timeline.now;
        }
        let keys = &observation.keys;
        self.subagent = self.subagent_of(&event.body, keys);
        for denial in &keys.denied {
            self.denial(denial);
        }
        if let Some(call) = observation.task_call.filter(|call| call.is_in_background) {
            self.background_call(&event.body, call.key);
        }
        self.successes(&event.successes, keys);
        match &event.body {
            Body::Init(init) => self.start(init),
            Body::Assistant(message) => self.message(message),
            Body::User(user) => self.stop_hook_feedback(user),
            Body::ToolResults(results) => self.tool_results(results, keys),
            Body::Hook(hook) => self.hook(hook),
            Body::TaskStarted(task) => self.task_start(task, keys.about),
            Body::TaskUpdate(update) if update.notifies => self.task_end(update),
            Body::Retry(retry) => self.write(Tone::Notice, "retry", &retry.to_string()),
            Body::ModelFallback { from, to } => {
                let [from, to] = [from, to].map(|model| one_line(model.unwrap_or(UNKNOWN)));
                self.write(
                    Tone::Notice,
                    "model",
                    &format!("fell back from {from} to {to}"),
                );
            }
            Body::Status {
                compaction: Compaction::Failed(error),
                ..
            } => {
                self.write(
                    Tone::Trouble,
                    "FAILED",
                    &format!("compaction\n{}", wording::error(error)),
                );
            }
            Body::Compacted => self.note("the conversation was compacted"),
            Body::Damaged {
                is_gap: true, line, ..
            } => self.note(&format!("line {line} is damaged, and was not read")),
            Body::Result(_) => self.result(),
            _ => {}
        }
    }

    fn subagent_of(&mut self, body: &Body, keys: &CallKeys) -> Option<Rc<str>> {
        match body {
            Body::Assistant(message) => self.name_of_child(message.child.as_ref()?, keys.parent),
            Body::ToolResults(results) => self.name_of_child(results.child.as_ref()?, keys.parent),
            Body::Denied { agent_id, .. } => self.name_of_task((*agent_id)?, None),
            _ => None,
        }
    }

    fn name_of_child(
        &mut self,
        child: &SubagentSource,
        parent: Option<CallKey>,
    ) -> Option<Rc<str>> {
        let subagent_type = self.session.type_of_child(child, parent);
        Some(
            self.view
                .subagents
                .name(child.agent_id, parent, subagent_type),
        )
    }

    /// Returns the name of the subagent that the call `parent` started, if that has had an entry.
    pub(super) fn name_of_caller(&self, parent: Option<CallKey>) -> Option<Rc<str>> {
        self.view.subagents.of_call(parent?)
    }

    /// Returns the name of a task's subagent, or None if the task is a shell command.
    fn name_of_task(&mut self, task_id: &str, call: Option<CallKey>) -> Option<Rc<str>> {
        let subagent_type = self.session.type_of_task(task_id)?;
        Some(self.view.subagents.name(Some(task_id), call, subagent_type))
    }

    /// Writes the entries for an `init`. Each turn repeats that event, so they are written only
    /// when they change.
    fn start(&mut self, init: &Init) {
        self.view.begin_turn();
        let named = [
            init.identity.version.as_deref(),
            init.identity.model.as_deref(),
            init.mode,
        ];
        let [version, model, mode] = named.map(|name| one_line(name.unwrap_or(UNKNOWN)));
        let mut entries = vec![(
            Tone::Milestone,
            "start",
            format!("Claude Code {version}, {model}, mode {mode}"),
        )];
        for problem in &init.problems {
            entries.push((
                Tone::Trouble,
                "FAILED",
                format!("{} did not load", one_line(problem)),
            ));
        }
        for server in init
            .servers
            .iter()
            .flatten()
            .filter(|server| server.needs_login())
        {
            entries.push((
                Tone::Notice,
                "note",
                format!("MCP server {} needs a login", one_line(&server.name)),
            ));
        }
        let setup: String = entries.iter().map(|(_, _, text)| text.as_str()).collect();
        if self.view.setup != setup {
            self.view.setup = setup;
            for (tone, label, text) in entries {
                self.write(tone, label, &text);
            }
        }
    }

    fn message(&mut self, message: &Assistant) {
        for block in &message.blocks {
            match block {
                Block::Text(text) if message.synthetic => {
                    self.view.has_note |= message.is_main_thread();
                    self.note(text.trim());
                }
                Block::Text(text) => {
                    self.write(Tone::Speech, ">", text.trim_start_matches('\n').trim_end())
                }
                Block::Call(call) | Block::ServerCall(call) => self.call(call),
            }
        }
    }

    fn tool_results(&mut self, results: &ToolResults, keys: &CallKeys) {
        for (error, key) in results.errors.iter().zip(&keys.failed) {
            self.failed_call(error, *key);
        }
        // Without task events, its call is a subagent's start, and this is its end.
        if let Some(result) = &results.agent
            && result.completed
            && !self.session.has_task_events()
            && let Some(name) = self.name_of_task(result.agent_id, keys.about)
        {
            self.write(
                Tone::Milestone,
                "agent",
                &format!("{} completed", one_line(&name)),
            );
        }
    }

    fn hook(&mut self, hook: &Hook) {
        let Some(failure) = &hook.failure else { return };
        // An objection comes again, as feedback or as a denial.
        if hook.objects_to_stop_or_call() {
            return;
        }
        let mut text = format!("hook {}", one_line(hook.name));
        if let Some(code) = failure.exit_code {
            text += &format!(", exit code {code}");
        }
        self.write(
            Tone::Trouble,
            "FAILED",
            &format!("{text}\n{}", wording::error(&failure.output)),
        );
    }

    fn stop_hook_feedback(&mut self, user: &User) {
        if !user.synthetic || !user.is_main_thread() || !phrases::is_stop_hook_feedback(user.text) {
            return;
        }
        let objection = wording::error(phrases::stop_hooks_words(user.text));
        if objection == self.view.objection {
            self.write(Tone::Notice, "hook", "a Stop hook objects again");
        } else {
            self.write(
                Tone::Notice,
                "hook",
                &format!("a Stop hook objects: {objection}"),
            );
            self.view.objection = objection;
        }
    }

    fn task_start(&mut self, task: &TaskStarted, call: Option<CallKey>) {
        let Some(name) = self.name_of_task(task.task_id, call) else {
            return;
        };
        let mut text = format!("{} started", one_line(&name));
        if let Some(description) = task.description {
            text += &format!(": {}", one_line(description));
        }
        self.write(Tone::Milestone, "agent", &text);
    }

    fn task_end(&mut self, update: &TaskUpdate) {
        let Some(name) = self.name_of_task(update.task_id, None) else {
            return;
        };
        let name = one_line(&name);
        let end = one_line(update.end.as_deref().unwrap_or(UNKNOWN));
        if update.out_of_rounds {
            self.write(Tone::Trouble, "FAILED", &format!("{name} ran out of turns"));
        } else if update.failed() {
            self.write(Tone::Trouble, "FAILED", &format!("{name} {end}"));
        } else if update.completed() {
            self.write(Tone::Milestone, "agent", &format!("{name} {end}"));
        } else {
            self.write(Tone::Notice, "agent", &format!("{name} {end}"));
        }
    }

    pub(super) fn note(&mut self, text: &str) {
        self.write(Tone::Notice, "note", text);
    }

    pub(super) fn write(&mut self, tone: Tone, label: &'static str, text: &str) {
        if self.output.session != Some(self.position) {
            self.output.session = Some(self.position);
            self.name_session();
        }
        let subagent = self.subagent.as_deref();
        self.output.layout.write(
            self.view.timeline.now,
            Entry {
                tone,
                label,
                subagent,
                text,
            },
        );
    }

    /// Writes the session's id, which `claude --resume` takes, and its date, which tells one
    /// night's run from another.
    fn name_session(&mut self) {
        let Some(id) = self.session.id() else { return };
        let mut text = one_line(id);
        let started_at = self
            .session
            .started_at()
            .and_then(|time| time.parse::<Timestamp>().ok());
        if !self.view.is_introduced
            && let Some(time) = started_at
        {
            text = format!("{}, {text}", time.strftime("%F %R UTC"));
        }
        self.view.is_introduced = true;
        let entry = Entry {
            tone: Tone::Milestone,
            label: "session",
            subagent: None,
            text: &text,
        };
        self.output.layout.write(self.view.timeline.now, entry);
    }
}

/// Whether an event shows that its process was still at work. Any other may be the first of a new
/// process, since those come before anything shows that it is new.
fn is_work(body: &Body) -> bool {
    matches!(
        body,
        Body::Init(_)
            | Body::Assistant(_)
            | Body::ToolResults(_)
            | Body::ToolSucceeded { .. }
            | Body::Retry(_)
            | Body::Result(_)
    )
}
