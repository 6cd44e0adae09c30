//! The entries for a tool call, and for what goes wrong with it.
//!
//! Each names its call on its first line, so that `grep FAILED` tells what failed.

use super::entries::EntryWriter;
use super::layout::Tone;
use super::wording::{self, one_line};
use crate::audit::hides_status;
use crate::claude::event::{Body, TaskUpdate, ToolCall, ToolError, ToolSuccess, ToolSuccesses};
use crate::claude::names::UNKNOWN;
use crate::common::excerpt::{plain, shorten};
use crate::run::{Call, CallKey, CallKeys, NewDenial};

impl EntryWriter<'_> {
    pub(super) fn call(&mut self, call: &ToolCall) {
        let text = wording::call(call, self.session.working_folder());
        self.write(Tone::Routine, "tool", &text);
    }

    pub(super) fn failed_call(&mut self, error: &ToolError, key: CallKey) {
        if self.session.call(key).is_some_and(Call::is_denied) {
            return;
        }
        let call = self.recall(key).unwrap_or(UNKNOWN.into());
        let error = wording::error(&error.text);
        self.write(Tone::Trouble, "FAILED", &format!("{call}\n{error}"));
    }

    pub(super) fn denial(&mut self, denial: &NewDenial) {
        let Some(denied) = self.session.call(denial.key) else {
            return;
        };
        let call = wording::earlier_call(denied, self.session.working_folder());
        if denial.is_rewrite {
            self.note(&format!("a denied call had been rewritten to: {call}"));
        } else {
            let reason = plain(denied.denial_reason().unwrap_or_default());
            self.write(
                Tone::Trouble,
                "DENIED",
                &format!("{call}\n{}", shorten(&reason)),
            );
        }
    }

    pub(super) fn successes(&mut self, successes: &ToolSuccesses, keys: &CallKeys) {
        for (success, key) in successes.results.iter().zip(&keys.succeeded) {
            if let Some(call) = key.and_then(|key| self.session.call(key)) {
                self.success(success, call);
            }
        }
    }

    /// Writes an entry for a successful result whose call did fail, or may have. A background call
    /// gets its entry when its task ends.
    fn success(&mut self, success: &ToolSuccess, call: &Call) {
        let (tone, label, heading) = match call.failure() {
            _ if call.has_error() || (call.went_to_background && call.task_failed()) => return,
            Some(failure) => (Tone::Trouble, "FAILED", failure),
            None if hides_status(&self.style.checks, call) => {
                (Tone::Notice, "hidden", "its exit status is hidden")
            }
            None => return,
        };
        let wording = wording::earlier_call(call, self.session.working_folder());
        let output = wording::end_of_output(success.output.as_deref().unwrap_or_default());
        self.subagent = self.name_of_caller(call.parent);
        self.write(tone, label, &format!("{wording}\n({heading})\n{output}"));
    }

    /// Writes an entry for a background command that failed. Its result was a success, and only its
    /// task tells of the failure.
    pub(super) fn background_call(&mut self, body: &Body, key: CallKey) {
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
        }
    }

    fn background_end(&mut self, update: &TaskUpdate, key: CallKey) {
        let call = self.recall(key).unwrap_or(UNKNOWN.into());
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
        let call = self.session.call(key).filter(|call| call.row.is_some())?;
        Some(wording::earlier_call(call, self.session.working_folder()))
    }
}
