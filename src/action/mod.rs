//! What a call did, as far as the stream shows: the commands that it ran, and the files that it
//! changed.
//!
//! `changes` is the one place that says what a call changes, and `place` where a path leads.
//! `status` says what became of each command.

mod changes;
mod place;
mod status;

pub use changes::{Change, Changes};
pub use place::Place;
pub use status::{HiddenBy, Status};

use crate::claude::tools::{BASH, EDIT_TOOLS, POWERSHELL, SEARCH_TOOLS, SHELL_TOOLS};
use crate::run::{Call, Outcome};
use crate::shell::{Command, Folder, Line, Unread};

pub struct Action<'a> {
    pub call: &'a Call,
    /// None for a call that runs no shell line.
    pub line: Option<Result<Line, Unread>>,
    /// The run's own folder.
    pub cwd: Place,
    /// Where the shell was when the line began.
    start: Place,
}

/// Each of one session's calls with its row, in the order of the input. Lines are read as they are
/// reached, since they take more memory than their text.
pub fn actions(calls: &[Call]) -> impl Iterator<Item = (u64, Action<'_>)> {
    let mut rows = Vec::from_iter(calls.iter().filter_map(|call| Some((call.row?, call))));
    rows.sort_by_key(|(row, _)| *row);
    let mut left_in: Option<Place> = None;
    rows.into_iter().map(move |(row, call)| {
        let mut action = Action::of(call);
        // The CLI keeps the main thread's shell where a line left it, unless that is outside the
        // run's folder.
        if call.parent.is_none() && action.line.is_some() {
            if let Some(folder) = &left_in
                && folder.below(&action.cwd).is_some()
            {
                action.start = folder.clone();
            }
            if let Some(Ok(line)) = &action.line
                && call.outcome() == Outcome::Ok
                && !call.went_to_background
                && [BASH, POWERSHELL].contains(&call.tool())
            {
                left_in = Some(action.folder(&line.last_folder));
            }
        }
        (row, action)
    })
}

impl<'a> Action<'a> {
    /// By itself, as if no earlier line had left the run's folder.
    pub fn of(call: &'a Call) -> Self {
        let line = match (call.tool(), call.target.as_deref()) {
            (POWERSHELL, Some(text)) => Some(Line::read_powershell(text)),
            (tool, Some(text)) if SHELL_TOOLS.contains(&tool) => Some(Line::read(text)),
            _ => None,
        };
        let cwd = Place::of_run(call.cwd.as_deref());
        Self {
            call,
            line,
            start: cwd.clone(),
            cwd,
        }
    }

    pub fn read_line(&self) -> Option<&Line> {
        self.line.as_ref()?.as_ref().ok()
    }

    pub fn commands(&self) -> &[Command] {
        self.read_line().map_or(&[], |line| &line.commands)
    }

    /// The text of its line, if that could not be read.
    pub fn unread_text(&self) -> Option<&str> {
        let target = self.call.target.as_deref();
        target.filter(|_| matches!(self.line, Some(Err(Unread))))
    }

    pub fn is_edit_tool(&self) -> bool {
        EDIT_TOOLS.contains(&self.call.tool())
    }

    /// For a tool that works on files.
    pub fn path(&self) -> Option<&'a str> {
        if SEARCH_TOOLS.contains(&self.call.tool()) {
            self.call.search_path.as_deref()
        } else {
            self.call.target.as_deref()
        }
    }

    fn folder(&self, folder: &Folder) -> Place {
        let start = if folder.is_from_unknown {
            &self.cwd
        } else {
            &self.start
        };
        let way = folder.way.iter();
        way.fold(start.clone(), |place, step| place.join(step))
    }

    /// The run's own, and each that the line is in at some time.
    pub fn folders(&self) -> Vec<Place> {
        let mut folders = vec![self.cwd.clone(), self.start.clone()];
        let commands = self.commands().chunk_by(|a, b| a.folder == b.folder);
        folders.extend(commands.map(|same| self.folder(&same[0].folder)));
        folders.sort();
        folders.dedup();
        folders
    }
}
