//! Events to facts about each session. This stage remembers; `report` judges.
//!
//! # The model
//!
//! A **session** is one conversation, named by a `session_id`. A log may hold many, even
//! interleaved, and nothing in one affects another.
//!
//! A **turn** is the CLI's work on one prompt. It begins with an `init` event and ends with a
//! **result**. The prompt need not be a person's: when background work ends, the CLI starts a turn
//! of its own to tell the model. A slash command does its work before its turn's `init`.
//!
//! A **task** is work beside the conversation: a subagent, a workflow or a shell command. The
//! model waits for one in the foreground. One in the background ends with a notification, which
//! the model has **heard** only once the conversation goes on after it.
//!
//! A result is **held back** while subagents run, so the result that arrives next need not belong
//! to the newest turn. Older versions drop the held ones. So each `init` owes a result, and the
//! last result is final only when none is owed.
//!
//! A **reply** is what the model says on the **main thread**, that is, outside any subagent,
//! without calling a tool in between. It may take several events, and several messages if it hit
//! the output limit. A result often holds only its last part.
//!
//! A run with one background subagent:
//!
//! ```text
//! init                          turn 1 begins, and one result is owed
//! assistant   calls Agent
//! task_started                  the subagent runs in the background
//! assistant   "Still running."  turn 1 is over, but its result is held back
//! task_notification             the subagent has ended
//! init                          turn 2 begins: the model has heard, and two results are owed
//! assistant   "Two faults."
//! result      "Still running."  a success, though one result is still owed
//! result      "Two faults."     the final one
//! ```
//!
//! Input that stops at any earlier line is a run that did not finish.
//!
//! # The files
//!
//! `sessions` sends each event to its `session`, which keeps the `facts`. Those have a file for
//! each subject, and each fact is kept by one subject alone.

mod api_state;
mod calls;
mod census;
mod closed_turn;
mod denials;
mod evidence;
mod extras;
mod facts;
mod fate;
mod ledger;
mod longest;
mod name_lists;
mod news;
mod originals;
mod process;
mod repeats;
mod replies;
mod results;
mod schedule;
mod session;
mod sessions;
mod spending;
mod startup;
mod subagent_calls;
mod task;
mod tasks;
mod tool_errors;
mod turn_signs;
mod turns;
mod work;

pub use calls::{Call, CallKey, Keys};
pub use closed_turn::{ClosedTurn, CommandSubagent};
pub use denials::DenialNews;
pub use extras::Extras;
pub use facts::{Facts, Substance};
pub use fate::Fate;
pub use news::News;
pub use originals::Originals;
pub use replies::Speech;
pub use results::SinceResult;
pub use session::Session;
pub use sessions::{Seen, Sessions};
pub use subagent_calls::Refusal;
pub use task::Task;
pub use work::Work;
