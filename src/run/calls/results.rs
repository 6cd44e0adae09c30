//! Notes how calls ended: their results, and the ends of the tasks that they started.

use super::call::CallResult;
use super::{CallKeys, Calls};
use crate::claude::event::{Body, Event, ToolError, ToolSuccess};
use crate::claude::phrases;
use crate::common::excerpt::{plain_lines, shorten};
use crate::run::tasks::task::TaskCall;

impl Calls {
    pub(super) fn take_error(&mut self, error: &ToolError, keys: &mut CallKeys) {
        let id = error.call_id;
        let just_denied = self.just_denied.take().and_then(|key| self.get(key));
        let key = just_denied
            .filter(|call| *call.id == *id && !id.is_empty())
            .map(|call| call.key)
            .or_else(|| self.of_thread(id, keys.parent))
            .or_else(|| self.latest(id))
            .unwrap_or_else(|| self.table.add(id).key);
        keys.failed.push(key);
        if error.denial_kind.is_some() {
            self.take_denying_error(key, error, keys);
        }
        if let Some(call) = self.table.get_mut(key) {
            call.keep_output(Some(&error.text));
            call.take_result(CallResult {
                failure: Some(summarize_error(&error.text).into()),
                error: Some(shorten(&error.text).into()),
                ..CallResult::default()
            });
            self.tool_errors.add(call, &error.text);
        }
    }

    /// Records how calls ended, which only the options on calls need. `task_call` is the call whose
    /// task the event is about.
    pub fn observe_ends(
        &mut self,
        event: &Event,
        task_call: Option<TaskCall>,
        calls_before: u64,
        keys: &mut CallKeys,
    ) {
        let time = || event.time?.parse().ok();
        for success in &event.successes.results {
            self.take_success(success, event, keys);
        }
        match &event.body {
            Body::ToolResults(results) => {
                for key in &keys.failed {
                    if let Some(result) = self.get_mut(*key).and_then(|call| call.result.as_mut()) {
                        result.time = result.time.or_else(time);
                    }
                }
                // Older versions do not say that a task is in the foreground; this result does.
                if results.agent.as_ref().is_some_and(|agent| agent.completed)
                    && let Some(call) = keys.about.and_then(|key| self.get_mut(key))
                {
                    call.went_to_background = false;
                }
            }
            Body::TaskStarted(_) => {
                if let Some(task) = task_call
                    && let Some(call) = self.get_mut(task.key)
                {
                    call.went_to_background |= task.is_in_background;
                    // A task that was resumed has not ended after all.
                    call.task_end = None;
                }
            }
            Body::TaskUpdate(update) => {
                let named_by_result = self.by_task.get(update.task_id).copied();
                let key = task_call.map(|task| task.key).or(named_by_result);
                if let Some(call) = key.and_then(|key| self.get_mut(key)) {
                    call.went_to_background |= task_call.is_some_and(|task| task.is_in_background);
                    call.take_update(update, time(), calls_before);
                }
                if update.notifies {
                    self.by_task.remove(update.task_id);
                }
            }
            _ => {}
        }
    }

    fn take_success(&mut self, success: &ToolSuccess, event: &Event, keys: &mut CallKeys) {
        let parent_id = event.successes.parent_call_id;
        let parent = parent_id.and_then(|id| self.table.with_subagent(id));
        let key = self
            .of_thread(success.call_id, parent)
            .or(keys.about)
            .or_else(|| self.latest(success.call_id));
        keys.succeeded.push(key);
        let Some(call) = key.and_then(|key| self.table.get_mut(key)) else {
            return;
        };
        if let Some(task_id) = success.background_task {
            call.went_to_background = true;
            self.by_task.insert(task_id.into(), call.key);
        }
        call.keep_output(success.output.as_deref());
        let details = success.details.as_ref();
        let failure = details.and_then(|details| details.failure(call.tool()));
        call.take_result(CallResult {
            failure: failure.map(Into::into),
            error: None,
            time: event.time.and_then(|time| time.parse().ok()),
            details: details.cloned(),
            was_rewritten: success.was_rewritten,
        });
    }
}

/// Returns an error's first line. Where that is only an exit code, it adds the last line, which
/// says more.
fn summarize_error(error: &str) -> String {
    let mut lines = plain_lines(phrases::bare_error(error));
    let first = lines.next().unwrap_or_default();
    if phrases::is_only_exit_code(&first)
        && let Some(last) = lines.next_back()
    {
        return format!("{first}: {}", shorten(&last));
    }
    first
}
