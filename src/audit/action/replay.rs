//! Goes through a session's calls in order, and follows the main thread's shell from line to line.

use foldhash::HashSet;

use super::{Action, CommandStatus, Folders, NormalizedPath};
use crate::audit::shell::may_move;
use crate::claude::tools::{BASH, ENTER_WORKTREE, EXIT_WORKTREE, POWERSHELL};
use crate::run::{Call, CallKey, Outcome};

pub struct Replay<'a> {
    /// The numbers of the remaining turns with which a new CLI process begins.
    restarts: &'a [u64],
    /// The turn of the latest call.
    turn: Option<u64>,
    cwd: Option<NormalizedPath>,
    /// The folder in which the turn began, and in which its subagents start.
    turn_start: NormalizedPath,
    /// Where the main thread's shell may be.
    shell: Folders,
    /// The worktree that the main thread has entered.
    worktree: Option<NormalizedPath>,
    /// The calls whose subagents work in a copy of the project.
    isolated: HashSet<CallKey>,
}

impl<'a> Replay<'a> {
    pub fn new(restarts: &'a [u64]) -> Self {
        Self {
            restarts,
            turn: None,
            cwd: None,
            turn_start: NormalizedPath::ROOT,
            shell: Folders::Unknown,
            worktree: None,
            isolated: HashSet::default(),
        }
    }

    /// Makes the action of the session's next call. Parsed lines are not kept, since they take more
    /// memory than their text.
    pub fn next<'call>(&mut self, call: &'call Call, parses_line: bool) -> Action<'call> {
        let cwd = self.enter_turn(call);
        let start = match call.parent {
            None => self.shell.clone(),
            Some(_) => Folders::just(self.worktree.as_ref().unwrap_or(&self.turn_start)),
        };
        let mut action = Action::new(call, cwd, start);
        action.is_in_copy = call
            .parent
            .is_some_and(|parent| self.isolated.contains(&parent));
        if call.subagent_type.is_some() && (call.asks_for_isolation || action.is_in_copy) {
            self.isolated.insert(call.key);
        }
        if parses_line {
            action.parse_line();
        }
        if call.parent.is_none() && call.outcome() == Outcome::Ok && !call.went_to_background {
            self.move_shell(&action);
        }
        action
    }

    fn move_shell(&mut self, action: &Action) {
        let cwd = &action.cwd;
        match action.call.tool() {
            BASH | POWERSHELL => {
                self.shell = action.last_folders(self.worktree.as_ref().unwrap_or(cwd))
            }
            ENTER_WORKTREE => {
                let path = action
                    .call
                    .details()
                    .and_then(|details| details.worktree.as_deref());
                self.worktree = path.map(|path| cwd.join(path));
                self.shell = self
                    .worktree
                    .as_ref()
                    .map_or(Folders::Unknown, Folders::just);
            }
            EXIT_WORKTREE => {
                self.worktree = None;
                self.shell = Folders::just(cwd);
            }
            _ => {}
        }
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
            self.shell = Folders::just(&self.turn_start);
            self.worktree = None;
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

impl Action<'_> {
    /// Returns where the line may leave the shell. The CLI moves it back to `home` from any folder
    /// outside the project.
    pub(super) fn last_folders(&self, home: &NormalizedPath) -> Folders {
        if self.unparsed_text().is_some_and(may_move) {
            return Folders::Unknown;
        }
        let Some(line) = self.parsed_line().filter(|line| !line.moves.is_empty()) else {
            return self.start.clone();
        };
        let mut moves = line.moves.clone();
        if self.status_of_line() != CommandStatus::Passed {
            moves.iter_mut().for_each(|one| one.is_sure = false);
        }
        let settle = |folder: &NormalizedPath| {
            let folder = folder.with_likely_home(&self.cwd).unwrap_or(folder.clone());
            let is_inside = folder
                .relative_to(&self.cwd)
                .or(folder.relative_to(home))
                .is_some();
            if is_inside { folder } else { home.clone() }
        };
        match self.start.after(&moves).known() {
            Some(folders) => Folders::any_of(folders.iter().map(settle).collect()),
            None => Folders::Unknown,
        }
    }
}
