//! Goes through a session's calls in order, and follows the main thread's shell from line to line.

use super::{Action, NormalizedPath};
use crate::claude::tools::{BASH, POWERSHELL};
use crate::run::{Call, Outcome};

pub struct Replay<'a> {
    /// The numbers of the remaining turns with which a new CLI process begins.
    restarts: &'a [u64],
    /// The turn of the latest call.
    turn: Option<u64>,
    cwd: Option<NormalizedPath>,
    /// The folder in which the turn began, and in which its subagents start.
    turn_start: NormalizedPath,
    /// The folder of the main thread's shell, if that is known.
    shell: Option<NormalizedPath>,
}

impl<'a> Replay<'a> {
    pub fn new(restarts: &'a [u64]) -> Self {
        Self {
            restarts,
            turn: None,
            cwd: None,
            turn_start: NormalizedPath::ROOT,
            shell: None,
        }
    }

    /// Makes the action of the session's next call. Parsed lines are not kept, since they take more
    /// memory than their text.
    pub fn next<'call>(&mut self, call: &'call Call, parses_line: bool) -> Action<'call> {
        let cwd = self.enter_turn(call);
        let start = match call.parent {
            None => self.shell.clone(),
            Some(_) => Some(self.turn_start.clone()),
        };
        let mut action = Action::new(call, cwd, start);
        if parses_line {
            action.parse_line();
        }
        let moves_shell = call.parent.is_none()
            && call.outcome() == Outcome::Ok
            && !call.went_to_background
            && [BASH, POWERSHELL].contains(&call.tool());
        if moves_shell {
            self.shell = action.last_folder();
        }
        action
    }

    /// Updates the folders if `call` is in a new turn, and returns the project root.
    fn enter_turn(&mut self, call: &Call) -> NormalizedPath {
        if let Some(cwd) = &self.cwd
            && self.turn == Some(call.turn)
        {
            return cwd.clone();
        }
        self.turn = Some(call.turn);
        self.turn_start = NormalizedPath::of_run(call.cwd.as_deref());
        let passed = self.restarts.partition_point(|turn| *turn <= call.turn);
        self.restarts = &self.restarts[passed..];
        if passed > 0 || self.cwd.as_ref() != Some(&self.turn_start) {
            self.shell = Some(self.turn_start.clone());
        }
        // A later `init` gives the shell's folder for its `cwd`, which does not move the project.
        let earlier = self
            .cwd
            .take()
            .filter(|cwd| self.turn_start.relative_to(cwd).is_some());
        self.cwd
            .insert(earlier.unwrap_or(self.turn_start.clone()))
            .clone()
    }
}
