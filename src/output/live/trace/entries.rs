//! Which events a person wants to read, and in what words.

use std::rc::Rc;
use std::time::Duration;

use jiff::Timestamp;

use super::Page;
use super::layout::{Entry, Tone};
use super::view::View;
use super::wording::{self, one_line};
use crate::claude::event::{
    Assistant, Block, Body, Child, Event, Hook, Init, TaskStarted, TaskUpdate, ToolCall, ToolError,
    ToolResults, User,
};
use crate::claude::names::UNKNOWN;
use crate::claude::phrases;
use crate::report::{Status, reason, status};
use crate::run::{CallKey, DenialNews, Keys, News, Session};
use crate::stream::excerpt::shorten;

/// Writes the entries of one event.
pub struct Pen<'a> {
    pub page: &'a mut Page,
    pub view: &'a mut View,
    pub position: usize,
    pub session: &'a Session,
    /// The name of the subagent that the event comes from.
    pub subagent: Option<Rc<str>>,
}

impl Pen<'_> {
    pub fn event(&mut self, event: &Event, news: &News) {
        self.view.clock.advance(event.time);
        let keys = &news.keys;
        self.subagent = self.subagent_of(&event.body, keys);
        for denial in &news.denials {
            self.denial(denial);
        }
        match &event.body {
            Body::Init(init) => self.start(init),
            Body::Assistant(message) => self.message(message, keys),
            Body::User(user) => self.stop_hook_feedback(user),
            Body::ToolResults(results) => self.tool_results(results, keys),
            Body::Hook(hook) => self.hook(hook),
            Body::TaskStarted(task) => self.task_start(task, keys.subject),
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
            Body::Compacted => self.note("the conversation was compacted"),
            Body::Damaged { is_gap: true, line } => {
                self.note(&format!("line {line} is damaged, and was not read"))
            }
            Body::Result(_) => self.result(),
            _ => {}
        }
    }

    fn subagent_of(&mut self, body: &Body, keys: &Keys) -> Option<Rc<str>> {
        match body {
            Body::Assistant(message) => self.name_of_child(message.child.as_ref()?, keys.parent),
            Body::ToolResults(results) => self.name_of_child(results.child.as_ref()?, keys.parent),
            Body::Denied { agent_id, .. } => self.name_of_task((*agent_id)?, None),
            _ => None,
        }
    }

    fn name_of_child(&mut self, child: &Child, parent: Option<CallKey>) -> Option<Rc<str>> {
        let subagent_type = self.session.type_of_child(child, parent);
        Some(
            self.view
                .subagents
                .name(child.agent_id, parent, subagent_type),
        )
    }

    /// None for a task that is a command.
    fn name_of_task(&mut self, task_id: &str, call: Option<CallKey>) -> Option<Rc<str>> {
        let subagent_type = self.session.type_of_task(task_id)?;
        Some(self.view.subagents.name(Some(task_id), call, subagent_type))
    }

    /// Each turn repeats `init`, so only a change is news.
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
        for server in &init.servers_needing_login {
            entries.push((
                Tone::Notice,
                "note",
                format!("MCP server {} needs a login", one_line(server)),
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

    fn message(&mut self, message: &Assistant, keys: &Keys) {
        let mut keys = keys.made.iter().map(|made| made.key);
        for block in &message.blocks {
            match block {
                Block::Text(text) if message.synthetic => {
                    self.view.has_note |= message.is_main_thread();
                    self.note(text.trim());
                }
                Block::Text(text) => {
                    self.write(Tone::Speech, ">", text.trim_start_matches('\n').trim_end())
                }
                Block::Call(call) => self.call(call, keys.next()),
                Block::ServerCall(call) => self.call(call, None),
            }
        }
    }

    fn call(&mut self, call: &ToolCall, key: Option<CallKey>) {
        let room = self.page.layout.room().unwrap_or(wording::LONGEST_LINE);
        let (text, shows_target) = wording::call(call, self.session.working_folder(), room);
        self.write(Tone::Routine, "tool", &text);
        if shows_target {
            self.page.call = key;
        }
    }

    fn tool_results(&mut self, results: &ToolResults, keys: &Keys) {
        for (error, &key) in results.errors.iter().zip(&keys.failed) {
            if self.session.denial(key).is_none() {
                self.failed_call(error, key);
            }
        }
        // Without task events, its call is a subagent's start, and this is its end.
        if let Some(result) = &results.agent
            && result.completed
            && !self.session.has_task_events()
            && let Some(name) = self.name_of_task(result.agent_id, keys.subject)
        {
            self.write(
                Tone::Milestone,
                "agent",
                &format!("{} completed", one_line(&name)),
            );
        }
    }

    fn failed_call(&mut self, error: &ToolError, key: CallKey) {
        let call = self.session.recent_call(key);
        let tool = call.map_or(UNKNOWN, |call| &call.tool);
        let target = call.and_then(|call| call.target.as_deref());
        self.trouble("FAILED", key, tool, target, &wording::error(&error.text));
    }

    fn denial(&mut self, news: &DenialNews) {
        let Some(call) = self.session.denial(news.key) else {
            return;
        };
        let target = call.target.as_deref();
        if news.is_rewrite {
            let denied =
                wording::with_target(call.tool_name(), target, self.session.working_folder());
            self.note(&format!("a denied call had been rewritten to: {denied}"));
        } else {
            let reason = shorten(call.reason.as_deref().map_or("", phrases::bare_error));
            self.trouble("DENIED", news.key, call.tool_name(), target, &reason);
        }
    }

    /// The target is repeated only where the line above does not show it.
    fn trouble(
        &mut self,
        label: &'static str,
        key: CallKey,
        tool: &str,
        target: Option<&str>,
        words: &str,
    ) {
        let is_above = self.page.call == Some(key);
        let text = if words.is_empty() || (target.is_some() && !is_above) {
            let call = wording::with_target(tool, target, self.session.working_folder());
            format!("{call}\n{words}")
        } else {
            format!("{}: {words}", one_line(tool))
        };
        self.write(Tone::Trouble, label, &text);
    }

    fn hook(&mut self, hook: &Hook) {
        let Some(failure) = &hook.failure else { return };
        // That comes again, as feedback or as a denial.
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
        if update.out_of_turns {
            self.write(Tone::Trouble, "FAILED", &format!("{name} ran out of turns"));
        } else if update.failed() {
            self.write(Tone::Trouble, "FAILED", &format!("{name} {end}"));
        } else if update.completed() {
            self.write(Tone::Milestone, "agent", &format!("{name} {end}"));
        } else {
            self.write(Tone::Notice, "agent", &format!("{name} {end}"));
        }
    }

    /// Under `tail -f` the input never ends, so a verdict is shown as soon as it stands.
    fn result(&mut self) {
        let status = status(self.session.facts());
        if status.is_final() {
            // The CLI's note on an error is that error's reason.
            self.end(status, status.is_incomplete() || !self.view.has_note);
        } else {
            self.view.has_ended = false;
        }
    }

    pub fn end_of_input(&mut self, gives_reason: bool) {
        let status = status(self.session.facts());
        if !self.view.has_ended || !status.is_final() {
            self.end(status, gives_reason);
        }
    }

    fn end(&mut self, status: Status, gives_reason: bool) {
        let session = self.session;
        let cost = session
            .cost_usd()
            .map_or("cost unknown".into(), |cost| format!("${cost:.4}"));
        // Results leave out waits for background work, and old versions have no timestamps.
        let reported = Duration::from_millis(session.duration_ms().unwrap_or(0));
        let duration = wording::duration(self.view.end().max(reported));
        let mut text = format!("{}, {cost}, {duration}", status.name());
        if session.denial_count() > 0 {
            text += &format!(", {} denied", session.denial_count());
        }
        if gives_reason && let Some(reason) = reason(status, session.facts()) {
            text += &format!("\n{}", shorten(&reason));
        }
        let tone = if status == Status::Ok {
            Tone::Milestone
        } else {
            Tone::Trouble
        };
        self.write(tone, "end", &text);
    }

    fn note(&mut self, text: &str) {
        self.write(Tone::Notice, "note", text);
    }

    fn write(&mut self, tone: Tone, label: &'static str, text: &str) {
        if self.page.session != Some(self.position) {
            self.page.session = Some(self.position);
            self.name_session();
        }
        self.page.call = None;
        let subagent = self.subagent.as_deref();
        self.page.layout.write(
            self.view.clock.now,
            Entry {
                tone,
                label,
                subagent,
                text,
            },
        );
    }

    /// Its id is what `claude --resume` takes, and its date tells one night's run from another.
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
        self.page.layout.write(self.view.clock.now, entry);
    }
}
