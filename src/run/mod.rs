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
//! The way of an event:
//!
//! - `sessions` sends it to its session.
//! - `session` is one of those, and answers the questions of live outputs.
//! - `facts` holds a session's subjects, and shows it to each in turn.
//! - `repeats` drops it if it was delivered twice.
//! - `news` is what it added, for the ledger and for live outputs.
//!
//! Each fact is kept by one subject alone. Of the conversation:
//!
//! - `startup`: the CLI's version, modes, tools and servers, and when the session began.
//! - `name_lists`: one copy of each list of tools or subagent types, for all sessions.
//! - `process`: the numbering of results, and that a new process has taken over.
//! - `turns`: how many have begun, and whether each has had its result.
//! - `turn_signs`: what a turn's other events say about its result.
//! - `closed_turn`: a result with those signs, and whether they make it an error.
//! - `results`: the last one, what the earlier ones add up to, and what came since.
//! - `replies`: what the model said on the main thread.
//! - `longest`: the longest of several texts, for an answer that may have been displaced.
//! - `evidence`: a head that is cut off, or a damaged line.
//! - `api_state`: a request that is being retried, and how near a usage limit is.
//! - `spending`: the cost and tokens that results report.
//! - `work`: the requests, models, skills and errors that the events themselves show.
//!
//! Of calls and tasks:
//!
//! - `calls`: knows a call by its id, and gives it the key that all the rest go by.
//! - `denials`: the calls that were denied.
//! - `tool_errors`: each tool's latest errors.
//! - `schedule`: wake-ups and cron jobs that the model put off.
//! - `subagent_calls`: the calls for subagents, and which were refused.
//! - `tasks`: the table of subagents, workflows and commands.
//! - `task`: one of those, and its states.
//! - `census`: how many tasks are in each state.
//!
//! Only where an option asks:
//!
//! - `extras`: what is asked for.
//! - `ledger`: a row for each call, or the latest call that matches each rule.
//! - `fate`: what became of one of those calls.
//! - `originals`: the newest `init` and the last result, whole.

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
