//! Turns events into facts about each session. This stage remembers; `report` judges.
//!
//! # The model
//!
//! A **session** is one conversation, named by a `session_id`. A log may hold many, even
//! interleaved, and nothing in one affects another.
//!
//! A **turn** is the CLI's work on one prompt. It begins with an `init` event and ends with a
//! **result**. The prompt need not be a person's: when background work ends, the CLI starts a turn
//! of its own to tell the model.
//!
//! A **slash** is a prompt such as `/review`, which does its work before its turn's `init`. A
//! **command** is always a shell's.
//!
//! Within a turn, the model has a **round** for each request. The CLI calls those turns too, in
//! `num_turns` and `--max-turns`, and so does the report's field `turns`.
//!
//! A session outlives its **process**: `--continue` takes it up again, often after a kill. The
//! killed turn's result is then lost, and its tasks are dead.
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
//! `sessions` sends an event to its `session`. There `facts` drops it if it is one of the
//! `repeats`, and otherwise shows it to each subject in turn. What it added is the `observation`.
//!
//! Each fact is kept by one subject alone, in one of these folders:
//!
//! - `conversation`: turns, results and replies.
//! - `calls`: tool calls, and what became of each.
//! - `tasks`: subagents, workflows and shell commands.
//! - `account`: cost, tokens and usage limits.
//!
//! `retention` is what is kept only if an option asks for it.

mod account;
mod calls;
mod conversation;
mod facts;
mod observation;
mod repeats;
mod retention;
mod session;
mod sessions;
mod tasks;

pub use account::work::Work;
pub use calls::coverage::LostCalls;
pub use calls::{Call, CallKey, CallKeys, NewDenial, Outcome};
pub use conversation::closed_turn::{ClosedTurn, SlashSubagent};
pub use conversation::replies::ReplyPiece;
pub use conversation::results::SinceResult;
pub use facts::{Facts, Presence};
pub use observation::Observation;
pub use retention::{CallsKept, Originals, Retention};
pub use session::Session;
pub use sessions::{RoutedEvent, Sessions};
pub use tasks::subagent_calls::Refusal;
pub use tasks::task::Task;
