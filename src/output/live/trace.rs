//! `--trace`: which events a person wants to read, and in what words.

use std::collections::HashSet;
use std::time::Duration;

use super::clock::Clock;
use super::layout::{Entry, Layout, Tone};
use crate::claude::denial::DeniedCall;
use crate::claude::event::{Assistant, Block, Body, Event, Init, ToolError};
use crate::claude::names::UNKNOWN;
use crate::claude::phrases;
use crate::report::{Status, status};
use crate::run::{Session, Sessions};
use crate::stream::excerpt::{shorten, shorten_to};

const LONGEST_TARGET: usize = 120;
const ERROR_LINES: usize = 4;
const LONGEST_ERROR_LINE: usize = 200;

pub struct Trace {
    layout: Layout,
    /// By session.
    views: Vec<View>,
    /// The session of the latest entry.
    showing: usize,
    /// The call that the latest entry shows.
    showing_call: Option<String>,
}

/// What has been shown of one session.
#[derive(Default)]
struct View {
    clock: Clock,
    setup: String,
    denied_calls: HashSet<String>,
}

/// Writes the entries of one event.
struct Pen<'a> {
    trace: &'a mut Trace,
    position: usize,
    session: &'a Session,
    subagent: Option<&'a str>,
}

impl Trace {
    pub fn new() -> Self {
        Self {
            layout: Layout::for_stderr(),
            views: Vec::new(),
            showing: 0,
            showing_call: None,
        }
    }

    pub fn observe(&mut self, event: &Event, position: usize, session: &Session) {
        if matches!(event.body, Body::ToolSucceeded) {
            // The fast path reads no timestamp, and the trace must not depend on which way a line went.
            return;
        }
        self.views
            .resize_with(self.views.len().max(position + 1), View::default);
        self.views[position].clock.advance(event.time);

        let subagent = match &event.body {
            Body::Assistant(reply) => reply
                .child
                .as_ref()
                .map(|child| session.type_of_child(child)),
            Body::ToolResults(results) => results
                .child
                .as_ref()
                .map(|child| session.type_of_child(child)),
            Body::Denied {
                agent_id: Some(id), ..
            } => session.type_of_task(id),
            _ => None,
        };
        Pen {
            trace: self,
            position,
            session,
            subagent,
        }
        .event(&event.body);
    }

    pub fn finish(self, sessions: &Sessions) {
        let has_several = sessions.each().count() > 1;
        for (position, session) in sessions.each() {
            let time = self
                .views
                .get(position)
                .map_or(Duration::ZERO, |view| view.clock.now);
            // Results leave out waits for background work, and old versions have no timestamps.
            let seconds = time
                .max(Duration::from_millis(session.duration_ms().unwrap_or(0)))
                .as_secs_f64();
            let cost = session
                .cost_usd()
                .map_or("cost unknown".into(), |cost| format!("${cost:.4}"));
            let status = status(session.facts());
            let mut text = format!("{}, {cost}, {seconds:.1} s", status.name());
            if has_several && let Some(id) = session.id() {
                text += &format!(", session {}", one_line(id));
            }
            let tone = if status == Status::Ok {
                Tone::Milestone
            } else {
                Tone::Trouble
            };
            self.layout.write(
                time,
                Entry {
                    tone,
                    label: "end",
                    subagent: None,
                    text: &text,
                },
            );
        }
    }
}

impl Pen<'_> {
    fn event(&mut self, body: &Body) {
        let session = self.session;
        match body {
            Body::Init(init) => self.start(init),
            Body::Assistant(reply) => self.reply(reply),
            Body::ToolResults(results) => results.errors.iter().for_each(|error| self.error(error)),
            Body::Denied { call, .. } => self.denial(call),
            Body::Result(result) => result
                .denials
                .iter()
                .flatten()
                .for_each(|call| self.denial(call)),
            Body::TaskStarted(task) => {
                if let Some(name) = session.type_of_task(task.task_id) {
                    let purpose = task
                        .description
                        .as_ref()
                        .map(|text| format!(": {}", one_line(text)));
                    self.write(
                        Tone::Milestone,
                        "agent",
                        &format!("{name} started{}", purpose.unwrap_or_default()),
                    );
                }
            }
            Body::TaskUpdate(update) if update.notifies => {
                if let Some((name, end)) = session
                    .type_of_task(update.task_id)
                    .zip(update.end.as_ref())
                {
                    let (tone, label) = if update.failed() {
                        (Tone::Trouble, "FAILED")
                    } else {
                        (Tone::Milestone, "agent")
                    };
                    self.write(tone, label, &format!("{name} {end}"));
                }
            }
            Body::Retry(retry) => self.write(Tone::Notice, "retry", &retry.to_string()),
            Body::ModelFallback { from, to } => {
                let [from, to] = [from, to].map(|model| model.as_deref().unwrap_or(UNKNOWN));
                self.write(
                    Tone::Notice,
                    "model",
                    &format!("fell back from {from} to {to}"),
                );
            }
            Body::Compacted => self.write(Tone::Notice, "note", "the conversation was compacted"),
            Body::Damaged { .. } => self.write(
                Tone::Notice,
                "note",
                "an event is damaged, and was not read",
            ),
            _ => {}
        }
    }

    /// Each turn repeats `init`, so only a change is news.
    fn start(&mut self, init: &Init) {
        let named = [
            init.identity.version.as_deref(),
            init.identity.model.as_deref(),
            init.mode,
        ];
        let [version, model, mode] = named.map(|name| name.unwrap_or(UNKNOWN));
        let setup = format!("Claude Code {version}, {model}, mode {mode}");
        if self.view().setup != setup {
            self.write(Tone::Milestone, "start", &shorten(&setup));
            self.view().setup = setup;
        }
    }

    fn reply(&mut self, reply: &Assistant) {
        for block in &reply.blocks {
            match block {
                Block::Text(text) if reply.synthetic => {
                    self.write(Tone::Notice, "note", text.trim())
                }
                Block::Text(text) => {
                    self.write(Tone::Speech, ">", text.trim_start_matches('\n').trim_end())
                }
                Block::Call(call) | Block::ServerCall(call) => {
                    self.write(
                        Tone::Routine,
                        "tool",
                        &self.call(Some(call.tool), call.target),
                    );
                    self.trace.showing_call = Some(call.id.to_string());
                }
            }
        }
    }

    fn error(&mut self, error: &ToolError) {
        if let Some(denial) = self.session.denial(error.call_id) {
            return self.denial(denial);
        }
        let call = self.session.recent_call(error.call_id);
        let shown = if phrases::is_rejected_input(&error.text) {
            1
        } else {
            ERROR_LINES
        };
        let mut lines = phrases::bare_error(&error.text)
            .lines()
            .filter(|line| !line.trim().is_empty());
        let mut first = Vec::from_iter(
            lines
                .by_ref()
                .take(shown)
                .map(|line| shorten_to(LONGEST_ERROR_LINE, line)),
        );
        first.extend(lines.next().map(|_| "...".into()));
        let (tool, target) = (
            call.map(|call| &*call.tool),
            call.and_then(|call| call.target.as_deref()),
        );
        self.trouble("FAILED", error.call_id, tool, target, &first.join("\n"));
    }

    /// The CLI tells of a denial up to three times.
    fn denial(&mut self, told: &DeniedCall) {
        if told.call_id.is_empty() || self.view().denied_calls.insert(told.call_id.clone()) {
            let call = self.session.denial(&told.call_id).unwrap_or(told);
            let reason = shorten(call.reason.as_deref().map_or("", phrases::bare_error));
            self.trouble(
                "DENIED",
                &call.call_id,
                call.tool.as_deref(),
                call.target.as_deref(),
                &reason,
            );
        }
    }

    /// The target is repeated only where the call is not on the line above.
    fn trouble(
        &mut self,
        label: &'static str,
        call_id: &str,
        tool: Option<&str>,
        target: Option<&str>,
        words: &str,
    ) {
        let is_above = self.trace.showing_call.as_deref() == Some(call_id);
        let target = if is_above { None } else { target };
        let joint = if target.is_some() || words.is_empty() {
            "\n"
        } else {
            ": "
        };
        self.write(
            Tone::Trouble,
            label,
            &format!("{}{joint}{words}", self.call(tool, target)),
        );
    }

    fn call(&self, tool: Option<&str>, target: Option<&str>) -> String {
        let target = target.unwrap_or_default();
        let cwd = self.session.working_folder();
        let below_cwd = cwd.and_then(|cwd| target.strip_prefix(cwd)?.strip_prefix(['/', '\\']));
        let target = below_cwd.filter(|path| !path.is_empty()).unwrap_or(target);
        format!("{} {}", one_line(tool.unwrap_or(UNKNOWN)), one_line(target))
            .trim_end()
            .into()
    }

    fn view(&mut self) -> &mut View {
        &mut self.trace.views[self.position]
    }

    fn write(&mut self, tone: Tone, label: &'static str, text: &str) {
        let time = self.view().clock.now;
        if std::mem::replace(&mut self.trace.showing, self.position) != self.position {
            let text = &one_line(self.session.id().unwrap_or(UNKNOWN));
            self.trace.layout.write(
                time,
                Entry {
                    tone: Tone::Milestone,
                    label: "session",
                    subagent: None,
                    text,
                },
            );
        }
        self.trace.showing_call = None;
        self.trace.layout.write(
            time,
            Entry {
                tone,
                label,
                subagent: self.subagent,
                text,
            },
        );
    }
}

fn one_line(text: &str) -> String {
    shorten_to(LONGEST_TARGET, text).replace('\n', r"\n")
}
