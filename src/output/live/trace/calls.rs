//! The entries for a tool call, and for what goes wrong with it.
//!
//! Each names its call on its first line, so that `grep FAILED` tells what failed.

use super::entries::Pen;
use super::layout::Tone;
use super::wording::{self, one_line};
use crate::claude::event::{Body, Success, Successes, TaskUpdate, ToolCall, ToolError};
use crate::claude::names::UNKNOWN;
use crate::claude::tools::WEB_FETCH;
use crate::common::excerpt::{plain, shorten};
use crate::run::{CallKey, DenialNews, News, TaskCall};

impl Pen<'_> {
    pub(super) fn call(&mut self, call: &ToolCall) {
        let text = wording::call(call, self.session.working_folder());
        self.write(Tone::Routine, "tool", &text);
    }

    pub(super) fn failed_call(&mut self, error: &ToolError, key: CallKey) {
        self.view.calls_of_failed_tasks.remove(&key);
        if self.session.denial(key).is_some() {
            return;
        }
        let call = self.recall(key).unwrap_or(UNKNOWN.into());
        let error = wording::error(&error.text);
        self.write(Tone::Trouble, "FAILED", &format!("{call}\n{error}"));
    }

    pub(super) fn denial(&mut self, news: &DenialNews) {
        let Some(denial) = self.session.denial(news.key) else {
            return;
        };
        let gist = self
            .session
            .recent_call(news.key)
            .and_then(|call| call.gist.as_deref());
        let target = denial.target.as_deref().or(gist);
        let folder = self.session.working_folder();
        let search_path = denial.search_path.as_deref();
        let call = wording::call_line(denial.tool_name(), target, search_path, folder);
        if news.is_rewrite {
            self.note(&format!("a denied call had been rewritten to: {call}"));
        } else {
            let reason = plain(denial.bare_reason().unwrap_or_default());
            self.write(
                Tone::Trouble,
                "DENIED",
                &format!("{call}\n{}", shorten(&reason)),
            );
        }
    }

    pub(super) fn successes(&mut self, successes: &Successes, news: &News) {
        for (success, key) in successes.results.iter().zip(&news.keys.succeeded) {
            if let Some(key) = *key {
                self.success(success, key, news.hidden_statuses.contains(&key));
            }
        }
    }

    /// It gets an entry only where the call did fail, or may have.
    fn success(&mut self, success: &Success, key: CallKey, hides_status: bool) {
        let made = self.session.recent_call(key);
        let is_fetch = made.is_some_and(|call| &*call.tool == WEB_FETCH);
        let task_failed = self.view.calls_of_failed_tasks.remove(&key);
        let (tone, label, heading) = match success.failure(is_fetch) {
            Some(failure) => (Tone::Trouble, "FAILED", failure),
            None if task_failed => (Tone::Trouble, "FAILED", "its task failed".into()),
            None if hides_status => (Tone::Notice, "hidden", "its exit status is hidden".into()),
            None => return,
        };
        let call = self.recall(key).unwrap_or(UNKNOWN.into());
        let output = wording::end_of_output(&success.output);
        self.subagent = self.name_of_caller(made.and_then(|call| call.parent));
        self.write(tone, label, &format!("{call}\n({heading})\n{output}"));
    }

    pub(super) fn task_of_call(&mut self, body: &Body, call: TaskCall) {
        if call.is_in_background {
            self.background_call(body, call.key);
        } else if let Body::TaskUpdate(update) = body
            && update.failed()
        {
            self.view.calls_of_failed_tasks.insert(call.key);
        }
    }

    /// The result of a command in the background is a success, and only its task tells of a
    /// failure.
    fn background_call(&mut self, body: &Body, key: CallKey) {
        match body {
            Body::TaskStarted(task) if self.is_command(task.task_id) => self.leave_running(key),
            Body::TaskUpdate(update) if self.is_command(update.task_id) => {
                if update.backgrounded {
                    self.leave_running(key);
                }
                if update.notifies {
                    self.background_end(update, key);
                }
            }
            _ => {}
        }
    }

    fn is_command(&self, task_id: &str) -> bool {
        self.session.type_of_task(task_id).is_none()
    }

    fn leave_running(&mut self, key: CallKey) {
        if let Some(call) = self.recall(key) {
            self.note(&format!("goes on in the background: {call}"));
            self.view.background_commands.insert(key, call);
        }
    }

    fn background_end(&mut self, update: &TaskUpdate, key: CallKey) {
        // A forked skill's call comes after its task's start.
        let call = self.view.background_commands.remove(&key);
        let call = call.or_else(|| self.recall(key)).unwrap_or(UNKNOWN.into());
        if update.failed() {
            let how = update
                .summary
                .as_deref()
                .unwrap_or("It failed in the background.");
            self.write(
                Tone::Trouble,
                "FAILED",
                &format!("{call}\n{}", one_line(how)),
            );
        } else {
            let end = one_line(update.end.as_deref().unwrap_or(UNKNOWN));
            self.note(&format!("{end} in the background: {call}"));
        }
    }

    fn recall(&self, key: CallKey) -> Option<String> {
        let call = self.session.recent_call(key)?;
        Some(wording::earlier_call(call, self.session.working_folder()))
    }
}
