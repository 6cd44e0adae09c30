//! When a session began, and how long it has run.
//!
//! A result's `duration_ms` covers only its own turn. The wait for background work before a
//! follow-up turn shows only in the events' timestamps, and so does all the time of a killed run.
//! A pause between prompts or processes is no run time.

use jiff::Timestamp;

use crate::claude::event::{Body, Event, ResultEvent};
use crate::common::tally::Merge;
use crate::run::ClosedTurn;

/// A time in milliseconds since 1970.
type Millis = i64;

#[derive(Default)]
pub struct Clock {
    /// The first timestamp of an `init` or a message.
    first_time: Option<String>,
    /// The first timestamp of a tool result. In old versions no other event has one.
    first_tool_results_time: Option<String>,
    /// The results' durations and the waits between them.
    reported_ms: Option<u64>,
    /// A result has no duration, or a follow-up turn no timestamps.
    pub lacks_a_part: bool,
    has_result: bool,
    unreported: Unreported,
    /// The time of the main thread's latest event.
    latest: Option<Millis>,
    /// The turns, and the results, that have yet to be paired. Results may be held back or dropped.
    turns: Vec<TurnTimes>,
    results: Vec<ResultTime>,
}

/// The time that a session without any result has run.
#[derive(Default)]
struct Unreported {
    of_earlier_processes_ms: Option<u64>,
    first_and_last: Option<(Millis, Millis)>,
}

struct TurnTimes {
    previous_end: Option<Millis>,
    start: Option<Millis>,
    end: Option<Millis>,
}

struct ResultTime {
    duration_ms: u64,
    follows_wait: bool,
}

impl Clock {
    /// Notes an event's time. `has_report` says that a subagent's report waits for the model, so
    /// that an `init` is the same process's.
    pub fn observe(&mut self, event: &Event, has_report: impl FnOnce() -> bool) {
        let is_main_thread = match &event.body {
            Body::Init(_) | Body::Result(_) => true,
            Body::Assistant(message) => message.is_main_thread(),
            // Most options leave the times of tool results unread, so no duration may rely on them.
            Body::ToolResults(_) | Body::ToolSucceeded { .. } => {
                if self.started_at().is_none() {
                    self.first_tool_results_time = event.time.map(Into::into);
                }
                return;
            }
            _ => return,
        };
        let time = event.time.and_then(|time| time.parse::<Timestamp>().ok());
        let time = time.map(Timestamp::as_millisecond);
        if let Body::Init(_) = event.body {
            self.turns.push(TurnTimes {
                previous_end: self.latest.take(),
                start: time,
                end: None,
            });
            if !has_report() {
                self.unreported.pause();
            }
        }
        if self.first_time.is_none() && !matches!(event.body, Body::Result(_)) {
            self.first_time = event.time.map(Into::into);
        }
        let Some(time) = time else { return };
        self.unreported.extend_to(time);
        if is_main_thread {
            self.latest = self.latest.max(Some(time));
            if let Some(turn) = self.turns.last_mut() {
                turn.end = self.latest;
            }
        }
    }

    pub fn take_result(&mut self, result: &ResultEvent, closed: &ClosedTurn, is_owed_more: bool) {
        self.has_result = true;
        self.lacks_a_part |= result.duration_ms.is_none();
        self.reported_ms.merge(result.duration_ms);
        self.results.push(ResultTime {
            duration_ms: result.duration_ms.unwrap_or(0),
            // A resumed process opens with a follow-up on the tasks that died.
            follows_wait: closed.is_follow_up && result.index != Some(0),
        });
        if !is_owed_more {
            self.add_waits();
        }
    }

    /// Pairs turns and results from the newest back, since only the newest is sure to have one.
    fn add_waits(&mut self) {
        let mut turns = std::mem::take(&mut self.turns);
        for result in std::mem::take(&mut self.results).iter().rev() {
            let turn = turns.pop();
            if result.follows_wait {
                let wait = turn.and_then(|turn| turn.wait_ms(result.duration_ms));
                self.lacks_a_part |= wait.is_none();
                self.reported_ms.merge(wait);
            }
        }
    }

    pub fn started_at(&self) -> Option<&str> {
        let first = self.first_time.as_deref();
        first.or(self.first_tool_results_time.as_deref())
    }

    pub fn duration_ms(&self) -> Option<u64> {
        if self.has_result {
            self.reported_ms
        } else {
            self.unreported.total_ms()
        }
    }
}

impl Unreported {
    fn extend_to(&mut self, time: Millis) {
        let (_, last) = self.first_and_last.get_or_insert((time, time));
        *last = time.max(*last);
    }

    fn pause(&mut self) {
        self.of_earlier_processes_ms = self.total_ms();
        self.first_and_last = None;
    }

    fn total_ms(&self) -> Option<u64> {
        let mut total = self.of_earlier_processes_ms;
        total.merge(
            self.first_and_last
                .map(|(first, last)| last.abs_diff(first)),
        );
        total
    }
}

impl TurnTimes {
    /// Returns the time between the previous turn and this one, which took `duration_ms`. In older
    /// versions an `init` has no timestamp.
    fn wait_ms(&self, duration_ms: u64) -> Option<u64> {
        let start = self
            .start
            .or(self.end.map(|end| end.saturating_sub_unsigned(duration_ms)))?;
        Some(
            start
                .saturating_sub(self.previous_end?)
                .try_into()
                .unwrap_or(0),
        )
    }
}
