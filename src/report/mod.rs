//! What a stream showed, as plain data. `None` means that the input cannot tell.

mod count;
pub mod fields;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::claude::event::{DeniedCall, Identity, NameList, Shared, Tokens};
use crate::claude::names::UNKNOWN;
use count::summable;
pub use count::{Count, Distinct, Merge, Table, add_to, table_text, tally};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Status {
    Ok,
    Error,
    #[default]
    Incomplete,
    Retryable,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Error => "error",
            Self::Incomplete => "incomplete",
            Self::Retryable => "retryable",
        }
    }
}

/// Of one session, or of all that an input held.
#[derive(Debug, Default, PartialEq)]
pub struct Report {
    pub file: Option<String>,
    /// `--idle-timeout` ended the reading.
    pub timed_out: bool,
    /// Sessions other than the last that are not ok.
    pub other_failed_sessions: u64,
    /// These four describe the last session alone.
    pub session_id: Option<String>,
    pub identity: Identity,
    pub started_at: Option<String>,
    pub outcome: Outcome,
    pub figures: Figures,
}

#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub status: Status,
    pub reason: Option<String>,
    pub cause: Option<String>,
    /// Present exactly when the status is ok.
    pub answer: Option<Shared>,
    /// Compact JSON.
    pub structured_output: Option<Shared>,
    pub last_message: Option<Shared>,
    pub cost_usd: Option<f64>,
    pub tokens: Option<Tokens>,
    pub api_error_status: Option<u64>,
    pub resets_at: Option<u64>,
    pub left_command_running: bool,
    pub left_wakeup: bool,
    pub structured_output_is_earlier: bool,
    pub had_earlier_error: bool,
}

summable! {
    #[derive(Debug, Default, PartialEq)]
    pub struct Figures {
        pub missing: BTreeSet<Missing>,
        pub sessions: u64,
        pub results: u64,
        pub turns: Option<u64>,
        pub duration_ms: Option<u64>,
        pub cost_usd: Option<f64>,
        pub modes: Distinct,
        pub denials: Vec<DeniedCall>,
        pub subagents: Count<Table>,
        pub subagent_tokens: Table,
        pub failed_subagents: Table,
        pub refusals: Count<Vec<Refusal>>,
        pub work: Count<Work>,
        pub startup_problems: BTreeSet<String>,
        pub offered_tools: BTreeSet<NameList>,
        pub offered_subagents: BTreeSet<NameList>,
    }
}

summable! {
    /// What the models did and used.
    #[derive(Debug, Default, PartialEq)]
    pub struct Work {
        pub tools: Table,
        pub skills: Table,
        pub tool_errors: u64,
        pub compactions: u64,
        pub models: Distinct,
        pub main_usage: Usage,
        pub subagent_usage: BTreeMap<String, Usage>,
    }
}

/// What was sent to the model.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Usage {
    pub requests: u64,
    pub input: u64,
    pub cache_read: u64,
    pub cache_creation: u64,
    /// The size of the largest request.
    pub peak: u64,
}

impl Merge for Usage {
    fn merge(
        &mut self,
        Self {
            requests,
            input,
            cache_read,
            cache_creation,
            peak,
        }: Self,
    ) {
        self.requests.merge(requests);
        self.input.merge(input);
        self.cache_read.merge(cache_read);
        self.cache_creation.merge(cache_creation);
        self.peak = self.peak.max(peak);
    }
}

/// A request for a subagent that the CLI turned down.
#[derive(Debug, PartialEq)]
pub struct Refusal {
    pub subagent_type: String,
    pub reason: String,
}

/// Evidence that is not in the input, the gravest first. Any of these may hide a denial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Missing {
    Head,
    DamagedLine,
    SkippedResult,
    AnyResult,
    TurnsResult,
    DenialList,
}

impl Missing {
    /// A gap may hide anything.
    pub fn is_gap(self) -> bool {
        self <= Self::DamagedLine
    }

    /// It was written and then lost, as opposed to never written.
    pub fn is_loss(self) -> bool {
        self <= Self::SkippedResult
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Head => "the start of a run is cut off; give the filter the whole log",
            Self::DamagedLine => "an event is cut off or is not valid JSON",
            Self::SkippedResult => {
                "an earlier result is not in the input; use --output-format stream-json --verbose, and keep all of it"
            }
            Self::AnyResult => "a run has no result to list its denials",
            Self::TurnsResult => "a turn has no result to list its denials",
            Self::DenialList => "a result has no permission_denials list",
        }
    }
}

impl Figures {
    pub fn gravest_missing(&self) -> Option<Missing> {
        self.missing.first().copied()
    }

    pub fn has_gap(&self) -> bool {
        self.gravest_missing().is_some_and(Missing::is_gap)
    }

    /// A figure that is exact unless there is a gap.
    pub fn count<T>(&self, value: Option<T>) -> Count<T> {
        Count::new(value, self.has_gap())
    }

    pub fn mode(&self) -> Count<String> {
        self.count(Some(self.modes.in_order().join(",")).filter(|modes| !modes.is_empty()))
    }

    pub fn denied_tools(&self) -> Count<Table> {
        Count::new(Some(by_tool(&self.denials)), !self.missing.is_empty())
            .unknown_if_at_least(Table::is_empty)
    }

    pub fn denial_count(&self) -> Count<usize> {
        self.denied_tools().map(|_| self.denials.len())
    }

    pub fn subagents_ran(&self) -> Count<&Table> {
        self.subagents
            .as_ref()
            .unknown_if_at_least(|ran| ran.is_empty())
    }

    pub fn subagents_refused(&self) -> Count<Table> {
        self.refusals.map(|refusals| {
            tally(
                refusals
                    .iter()
                    .map(|refusal| refusal.subagent_type.as_str()),
            )
        })
    }

    /// Unknown where subagents may have run, and none gave a total.
    pub fn subagent_tokens(&self) -> Count<&Table> {
        let none_ran = self.subagents_ran().known().is_some_and(Table::is_empty);
        let tokens = Some(&self.subagent_tokens).filter(|tokens| none_ran || !tokens.is_empty());
        Count::new(tokens, !self.subagents.is_exact())
    }

    pub fn total_cost_usd(&self) -> Option<f64> {
        self.cost_usd.map(|cost| (cost * 1e6).round() / 1e6)
    }
}

pub fn denied_tool(denial: &DeniedCall) -> &str {
    denial.tool.as_deref().unwrap_or(UNKNOWN)
}

pub fn by_tool<'a>(denials: impl IntoIterator<Item = &'a DeniedCall>) -> Table {
    tally(denials.into_iter().map(denied_tool))
}
