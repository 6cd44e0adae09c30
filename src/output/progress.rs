//! Shows on stderr that a run is alive. It names tools, never their inputs, which hold secrets.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::diagnostic;
use crate::cli::When;
use crate::escape::{self, shorten};
use crate::run::Run;
use crate::stream::event::{Body, TaskKind, ToolCall};
use crate::terminal::{Stream, is_terminal};

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[K";

pub enum Progress {
    /// A line for each tool call or subagent, with the time since this instant.
    Plain(Instant),
    Live(LiveLine),
}

impl Progress {
    pub fn start(when: When) -> Option<Self> {
        let can_redraw = || is_terminal(Stream::Stderr) && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        match when {
            When::Never => None,
            _ if can_redraw() => LiveLine::start().map(Self::Live),
            When::Always => Some(Self::Plain(Instant::now())),
            When::Auto => None,
        }
    }

    pub fn observe(&mut self, body: &Body) {
        match self {
            Self::Plain(start) => {
                for step in steps(body) {
                    diagnostic::line(&format!("{} {}", clock(*start), shorten(&step)));
                }
            }
            Self::Live(line) => line.update(|activity| activity.observe(body)),
        }
    }

    pub fn show_totals(&mut self, run: &Run) {
        if let Self::Live(line) = self {
            line.update(|activity| {
                activity.subagents = run.running_subagents();
                activity.denials = run.denials_so_far();
            });
        }
    }
}

fn steps(body: &Body) -> Vec<String> {
    match body {
        Body::Assistant(reply) => {
            let step = |call: &ToolCall| match &call.subagent_type {
                Some(subagent_type) => format!("{} ({subagent_type})", call.tool),
                None => call.tool.clone(),
            };
            reply.calls.iter().map(step).collect()
        }
        Body::TaskStarted(task) if task.kind == TaskKind::Subagent => {
            vec![format!("subagent started {}", task.subagent_type.as_deref().unwrap_or_default())]
        }
        _ => Vec::new(),
    }
}

#[derive(Default)]
struct Activity {
    /// The id and tool of the latest call, until its result arrives.
    call: Option<(String, String)>,
    subagents: usize,
    denials: usize,
}

impl Activity {
    fn observe(&mut self, body: &Body) {
        match body {
            Body::Assistant(reply) => {
                if let Some(call) = reply.calls.last() {
                    self.call = Some((call.id.clone(), escape::for_line(&shorten(&call.tool))));
                }
            }
            Body::User(user) => {
                self.call.take_if(|(id, _)| user.tool_results.iter().any(|result| result.call_id == *id));
            }
            _ => {}
        }
    }

    fn describe(&self, start: Instant) -> String {
        let tool = self.call.as_ref().map_or("waiting", |(_, tool)| tool);
        format!("{}  {tool}  subagents running: {}  denials: {}", clock(start), self.subagents, self.denials)
    }
}

/// Redrawn by its own thread, so that the clock moves while no input arrives. Dropping it erases it.
pub struct LiveLine {
    activity: Arc<Mutex<Activity>>,
    stop: Sender<()>,
    painter: Option<JoinHandle<()>>,
}

impl LiveLine {
    fn start() -> Option<Self> {
        let activity = Arc::new(Mutex::new(Activity::default()));
        let (stop, stopped) = mpsc::channel();
        let (shared, start) = (Arc::clone(&activity), Instant::now());
        let paint = move || {
            let mut shown = String::new();
            while stopped.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let line = shared.lock().map(|activity| fit(&activity.describe(start))).unwrap_or_default();
                if line != shown {
                    diagnostic::write(&format!("{ERASE_LINE}{line}"));
                    shown = line;
                }
            }
            if !shown.is_empty() {
                diagnostic::write(ERASE_LINE);
            }
        };
        let painter = thread::Builder::new().spawn(paint).ok()?;
        Some(Self { activity, stop, painter: Some(painter) })
    }

    fn update(&self, change: impl FnOnce(&mut Activity)) {
        if let Ok(mut activity) = self.activity.lock() {
            change(&mut activity);
        }
    }
}

impl Drop for LiveLine {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.painter.take().map(JoinHandle::join);
    }
}

fn clock(start: Instant) -> String {
    let seconds = start.elapsed().as_secs();
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A line that wraps cannot be erased, so any character beyond ASCII is taken to be wide.
fn fit(line: &str) -> String {
    let width = terminal_size::terminal_size_of(std::io::stderr()).map_or(80, |(width, _)| usize::from(width.0));
    let mut used = 0;
    let fits = |c: &char| {
        used += if c.is_ascii() { 1 } else { 2 };
        used < width
    };
    line.chars().take_while(fits).collect()
}
