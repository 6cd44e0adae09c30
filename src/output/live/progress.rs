//! Shows on stderr that a run is alive. It names tools, never their inputs, which hold secrets.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::claude::api::Retry;
use crate::claude::event::{Body, TaskType, ToolCall};
use crate::common::excerpt::shorten;
use crate::output::escape;
use crate::output::numbers::stopwatch_time;
use crate::output::{When, diagnostic};
use crate::report::status;
use crate::run::Session;
use crate::sys::terminal::capable_stderr_width;

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[K";

pub enum Progress {
    /// Prints a line for each tool call or subagent, with the time since this instant.
    Plain(Instant),
    Live(LiveLine),
}

impl Progress {
    pub fn start(when: When) -> Option<Self> {
        match when {
            When::Never => None,
            _ if capable_stderr_width().is_some() => LiveLine::start().map(Self::Live),
            When::Always => Some(Self::Plain(Instant::now())),
            When::Auto => None,
        }
    }

    pub fn observe(&mut self, body: &Body, session: &Session) {
        match self {
            Self::Plain(start) => {
                for step in steps(body) {
                    diagnostic::line(&format!("{} {}", clock(*start), shorten(&step)));
                }
            }
            Self::Live(line) => {
                if let Ok(mut activity) = line.activity.lock() {
                    activity.observe(body, session);
                }
            }
        }
    }
}

fn steps(body: &Body) -> Vec<String> {
    match body {
        Body::Assistant(reply) => {
            let step = |call: &ToolCall| match call.subagent_type() {
                Some(subagent_type) => format!("{} ({subagent_type})", call.tool),
                None => call.tool.to_string(),
            };
            reply.calls().map(step).collect()
        }
        Body::TaskStarted(task) if task.task_type == TaskType::Subagent => {
            vec![format!(
                "subagent started {}",
                task.subagent_type.unwrap_or_default()
            )]
        }
        _ => Vec::new(),
    }
}

#[derive(Default)]
struct Activity {
    latest_tool: String,
    /// The number of calls that have not returned. They are only counted, since the fast path does
    /// not say which call a success ends.
    calls_in_flight: usize,
    retry: Option<Retry>,
    finished: bool,
    subagents: usize,
    denials: u64,
}

impl Activity {
    fn observe(&mut self, body: &Body, session: &Session) {
        match body {
            Body::Other => return,
            Body::Assistant(reply) => {
                for call in reply.calls() {
                    self.latest_tool = escape::for_line(&shorten(call.tool));
                    self.calls_in_flight += 1;
                }
            }
            Body::ToolSucceeded { .. } | Body::ToolResults(_) => {
                self.calls_in_flight = self.calls_in_flight.saturating_sub(1)
            }
            Body::Result(_) => self.calls_in_flight = 0,
            _ => {}
        }
        self.retry = session.pending_retry();
        self.finished = status(session.facts(), &[]).is_final(session.facts());
        self.subagents = session.running_subagents();
        self.denials = session.denial_count();
    }

    fn describe(&self, start: Instant) -> String {
        let state = match self.retry {
            _ if self.finished => "finished, waiting for claude to exit".into(),
            Some(retry) => format!("retrying ({retry})"),
            None if self.calls_in_flight > 0 => self.latest_tool.clone(),
            None => "waiting".into(),
        };
        format!(
            "{}  {state}  subagents running: {}  denials: {}",
            clock(start),
            self.subagents,
            self.denials
        )
    }
}

/// The status line on a terminal. Its own thread redraws it, so that the clock moves while no input
/// arrives. Dropping it erases it.
pub struct LiveLine {
    activity: Arc<Mutex<Activity>>,
    stop: Sender<()>,
    painter: Option<JoinHandle<()>>,
}

impl LiveLine {
    fn start() -> Option<Self> {
        let activity = Arc::new(Mutex::new(Activity::default()));
        let (stop, stopped) = mpsc::channel();
        let shared = Arc::clone(&activity);
        let start = Instant::now();
        let paint = move || {
            let mut shown = String::new();
            while stopped.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let line = shared
                    .lock()
                    .map(|activity| fit(&activity.describe(start)))
                    .unwrap_or_default();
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
        Some(Self {
            activity,
            stop,
            painter: Some(painter),
        })
    }
}

impl Drop for LiveLine {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        if let Some(painter) = self.painter.take() {
            let _ = painter.join();
        }
    }
}

fn clock(start: Instant) -> String {
    stopwatch_time(start.elapsed())
}

/// Cuts `line` to the terminal's width. A line that wraps cannot be erased, so any character beyond
/// ASCII is taken to be wide.
fn fit(line: &str) -> String {
    let width = capable_stderr_width().unwrap_or_default();
    let mut used = 0;
    let fits = |c: &char| {
        used += if c.is_ascii() { 1 } else { 2 };
        used < width
    };
    line.chars().take_while(fits).collect()
}
