//! Notes how calls ended: their results, and the ends of the tasks that they started.

use super::call::CallResult;
use super::{Calls, Keys};
use crate::claude::event::{Body, Event, Success, ToolError};
use crate::claude::phrases;
use crate::common::excerpt::{first_plain_line, shorten};
use crate::run::tasks::task::TaskCall;

impl Calls {
    pub(super) fn take_error(&mut self, error: &ToolError, keys: &mut Keys) {
        let id = error.call_id;
        let just_denied = self.just_denied.take().and_then(|key| self.get(key));
        let key = just_denied
            .filter(|call| *call.id == *id && !id.is_empty())
            .map(|call| call.key)
            .or_else(|| self.of_thread(id, keys.parent))
            .or_else(|| self.latest(id))
            .unwrap_or_else(|| self.table.add(id).key);
        keys.failed.push(key);
        if error.obstacle.is_some() {
            self.take_denying_error(key, error, keys);
        }
        if let Some(call) = self.table.get_mut(key) {
            let first_line = first_plain_line(phrases::bare_error(&error.text));
            call.take_result(CallResult {
                failure: Some(first_line.into()),
                error: Some(shorten(&error.text).into()),
                ..CallResult::default()
            });
            self.tool_errors.add(call, &error.text);
        }
    }

    /// What only the options on calls read. `task_call` is that of the task which the event is of.
    pub fn observe_ends(&mut self, event: &Event, task_call: Option<TaskCall>, keys: &mut Keys) {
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
                    call.take_update(update, time());
                }
                if update.notifies {
                    self.by_task.remove(update.task_id);
                }
            }
            _ => {}
        }
    }

    fn take_success(&mut self, success: &Success, event: &Event, keys: &mut Keys) {
        let parent_id = event.successes.parent_call_id;
        let parent = parent_id.and_then(|id| self.find_with_subagent(id));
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
