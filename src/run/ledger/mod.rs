//! The calls that an option asks about, and what became of each.
//!
//! Each call is offered to every rule, and is `followed` to its `fate` if one takes it. `--calls`
//! takes them all. A gate keeps no more than it needs: `required` the last match, and `forbidden`
//! and `passing` a `queue` of those whose outcome may still change. `coverage` notices calls that
//! the input does not show.

mod coverage;
mod fate;
mod followed;
mod forbidden;
mod passing;
mod queue;
mod required;

pub use fate::{CallOutcome, CommandStatus, HiddenBy};
pub use followed::FollowedCall;
pub use forbidden::{ForbiddenCall, Sighting};
pub use passing::{FailedRun, Runs};
pub use required::{LastMatch, RequiredCall};

use super::calls::denials::Denials;
use super::calls::{Calls, Made};
use super::extras::Extras;
use super::news::News;
use super::tasks::Tasks;
use crate::claude::event::{Body, Event, ToolCall};
use crate::rule::Candidate;
use coverage::Coverage;
use followed::Followed;
use forbidden::Forbidden;
use passing::Passing;
use queue::Moment;
use required::Required;

pub struct MadeCall {
    pub followed: FollowedCall,
    pub tool: String,
    /// Or else its gist.
    pub target: Option<String>,
    /// None on the main thread.
    pub subagent_type: Option<String>,
    /// As the CLI wrote it.
    pub started_at: Option<String>,
}

/// What the ledger holds at the end of the input.
#[derive(Default)]
pub struct Findings {
    pub rows: Vec<MadeCall>,
    /// One for each rule.
    pub required: Vec<RequiredCall>,
    /// Likewise.
    pub runs: Vec<Runs>,
    /// At most one for each rule.
    pub forbidden: Vec<ForbiddenCall>,
    pub lacks_calls: bool,
}

/// The other subjects, as they stand after an event.
pub struct Surroundings<'a> {
    pub calls: &'a mut Calls,
    pub denials: &'a Denials,
    pub tasks: &'a Tasks,
    pub folder: Option<&'a str>,
    /// Of the subagent that the event comes from.
    pub subagent_type: Option<&'a str>,
}

pub struct Ledger {
    rows: Option<Vec<MadeCall>>,
    required: Vec<Required>,
    forbidden: Vec<Forbidden>,
    passing: Vec<Passing>,
    followed: Followed,
    coverage: Coverage,
}

impl Ledger {
    pub fn new(extras: &Extras) -> Self {
        let rules = &extras.call_rules;
        Self {
            rows: extras.call_rows.then(Vec::new),
            required: rules.required.iter().map(Required::new).collect(),
            forbidden: rules.forbidden.iter().map(Forbidden::new).collect(),
            passing: rules.passing.iter().map(Passing::new).collect(),
            followed: Followed::default(),
            coverage: Coverage::default(),
        }
    }

    pub fn observe(&mut self, event: &Event, news: &mut News, mut around: Surroundings) {
        self.followed.observe(event, news, around.calls);
        self.coverage.observe(&event.body, &news.keys, around.tasks);
        if let Body::Assistant(message) = &event.body {
            for (call, made) in message.calls().zip(&news.keys.made) {
                self.catch_up(Moment::InTurn, around.denials);
                self.offer(call, *made, event.time, &mut around);
            }
        }
        for key in news.denials.iter().map(|denial| denial.key) {
            if let Some((row, denial)) = around.denials.with_row(key) {
                let candidate = Candidate::of_denial(denial, around.folder);
                for required in &mut self.required {
                    required.offer_denied(&candidate, key, row);
                }
            }
        }
        for key in news.keys.succeeded.iter().flatten() {
            if self
                .passing
                .iter()
                .any(|passing| passing.is_hidden_in(*key))
            {
                news.hidden_statuses.push(*key);
            }
        }
    }

    fn offer(
        &mut self,
        call: &ToolCall,
        made: Made,
        time: Option<&str>,
        around: &mut Surroundings,
    ) {
        let candidate = Candidate::of_call(call, around.folder);
        let mut followed = None;
        let mut follow = || {
            followed
                .get_or_insert_with(|| self.followed.follow(call, made, around.calls))
                .clone()
        };
        for required in &mut self.required {
            required.offer(&candidate, &mut follow);
        }
        for forbidden in &mut self.forbidden {
            forbidden.offer(&candidate, &mut follow);
        }
        for passing in &mut self.passing {
            passing.offer(&candidate, &mut follow);
        }
        if let Some(rows) = &mut self.rows {
            rows.push(MadeCall {
                followed: follow(),
                tool: call.tool.into(),
                target: call.target.or(call.gist.as_deref()).map(Into::into),
                subagent_type: around.subagent_type.map(Into::into),
                started_at: time.map(Into::into),
            });
        }
    }

    fn catch_up(&mut self, moment: Moment, denials: &Denials) {
        for forbidden in &mut self.forbidden {
            forbidden.catch_up(moment, denials);
        }
        for passing in &mut self.passing {
            passing.catch_up(moment, denials);
        }
    }

    pub fn come_to_rest(&mut self, denials: &Denials) {
        self.catch_up(Moment::AtRest, denials);
        self.followed.come_to_rest();
    }

    pub fn finish(mut self, denials: &Denials) -> Findings {
        self.catch_up(Moment::EndOfInput, denials);
        Findings {
            rows: self.rows.unwrap_or_default(),
            required: self
                .required
                .iter()
                .map(|required| required.finding(denials))
                .collect(),
            runs: self
                .passing
                .into_iter()
                .map(|passing| passing.runs)
                .collect(),
            forbidden: self
                .forbidden
                .into_iter()
                .filter_map(|forbidden| forbidden.first)
                .collect(),
            lacks_calls: self.coverage.lacks_calls(),
        }
    }
}
