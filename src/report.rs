//! What a stream showed, as plain data. `None` means that the input cannot tell.

use std::collections::{BTreeMap, BTreeSet};

/// Counts by name.
pub type Table = BTreeMap<String, u64>;

/// The tool that starts subagents.
pub const AGENT_TOOL: &str = "Agent";

/// The CLI calls the `Agent` tool `Task` in some places, and old versions do so everywhere.
pub fn tool_name(name: String) -> String {
    if name.eq_ignore_ascii_case("Task") { AGENT_TOOL.into() } else { name }
}

pub fn same_name(one: &str, other: &str) -> bool {
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

pub fn add_to(table: &mut Table, name: &str, amount: u64) {
    let total = table.entry(name.into()).or_default();
    *total = total.saturating_add(amount);
}

/// `Explore:1,fork:2`
pub fn table_text(table: &Table) -> String {
    let entries: Vec<_> = table.iter().map(|(name, count)| format!("{name}:{count}")).collect();
    entries.join(",")
}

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

#[derive(Debug, Default, PartialEq)]
pub struct Report {
    pub results: u64,
    pub turns: Option<u64>,
    pub modes: Vec<String>,
    pub denials: Denials,
    pub subagents: Option<Table>,
    pub subagent_tokens: Option<Table>,
    pub failed_subagents: Table,
    pub refusals: Option<BTreeMap<String, Refusal>>,
    pub startup_problems: BTreeSet<String>,
    /// In lower case: what `init` lists as a tool and not as a subagent type.
    pub tools_only: BTreeSet<String>,
    /// Everything above covers the whole input; this is its last session alone.
    pub outcome: Outcome,
}

#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub status: Status,
    pub reason: Option<String>,
    /// Present exactly when the status is ok.
    pub answer: Option<String>,
    /// Compact JSON.
    pub structured_output: Option<String>,
    pub last_message: Option<String>,
    pub session_id: Option<String>,
    pub identity: Identity,
    pub cost_usd: Option<f64>,
    pub tokens: Option<Tokens>,
    pub api_error_status: Option<u64>,
    pub resets_at: Option<u64>,
    pub running_commands: usize,
    pub structured_output_is_earlier: bool,
    pub had_earlier_error: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct Identity {
    pub version: Option<String>,
    pub model: Option<String>,
    pub analytics_disabled: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_creation: u64,
}

/// The refused requests for one subagent type.
#[derive(Debug, PartialEq)]
pub struct Refusal {
    pub count: u64,
    pub first_reason: String,
}

#[derive(Debug, Default, PartialEq)]
pub struct Denials {
    pub seen: Vec<Denial>,
    /// Why there may have been more; with none, `seen` is all of them.
    pub gap: Option<Gap>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Denial {
    pub tool: Option<String>,
    pub subagent_type: Option<String>,
}

/// Why a result's list of denials may be missing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    SkippedResult,
    DamagedLine,
    NoResult,
    TurnWithoutResult,
    ResultWithoutList,
}

impl Gap {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::SkippedResult => {
                "an earlier result is not in the input; use --output-format stream-json --verbose, and keep all of it"
            }
            Self::DamagedLine => "a damaged line may have been a result",
            Self::NoResult => "there is no result to list denials",
            Self::TurnWithoutResult => "a turn has no result to list its denials",
            Self::ResultWithoutList => "a result has no permission_denials list",
        }
    }
}

impl Denials {
    /// Exact, or a lower bound above 0.
    pub fn count(&self) -> Option<u64> {
        (self.gap.is_none() || !self.seen.is_empty()).then_some(self.seen.len() as u64)
    }
}

pub fn by_tool<'a>(denials: impl IntoIterator<Item = &'a Denial>) -> Table {
    let mut tools = Table::new();
    for denial in denials {
        add_to(&mut tools, denial.tool_name(), 1);
    }
    tools
}

impl Denial {
    pub fn tool_name(&self) -> &str {
        self.tool.as_deref().unwrap_or("unknown")
    }
}

impl Report {
    pub fn mode(&self) -> Option<String> {
        (!self.modes.is_empty()).then(|| self.modes.join(","))
    }

    pub fn denied_tools(&self) -> Option<Table> {
        self.denials.count().map(|_| by_tool(&self.denials.seen))
    }

    pub fn subagents_refused(&self) -> Option<Table> {
        let refusals = self.refusals.as_ref()?;
        Some(refusals.iter().map(|(name, refusal)| (name.clone(), refusal.count)).collect())
    }
}
