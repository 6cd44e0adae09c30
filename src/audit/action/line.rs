//! A shell line, with each command looked up once, and each `sh -c` script read in its place.

use std::collections::BTreeSet;

use super::Folders;
use crate::audit::programs::{self, Program, Trait};
use crate::audit::shell::{self, Move, ParseCost, Proof, Script, SimpleCommand, Unparsed};

/// Each command gets a copy of the variables that hold options, so this keeps the work linear.
const MAX_ASSIGNMENT_BYTES: usize = 1 << 10;

#[derive(Debug, Default)]
pub struct Line {
    /// The line's simple commands at any depth, in the order that they run.
    pub commands: Vec<Command>,
    /// The line ends in `grep` or the like, whose exit status of 1 the CLI reports as a success.
    pub ends_in_forgiven: bool,
    /// The moves that last beyond the line.
    pub moves: Vec<Move>,
}

#[derive(Debug)]
pub struct Command {
    pub syntax: SimpleCommand,
    /// What the table says of the command. Its name is empty where no program runs.
    pub program: Program,
    /// Where the shell may be, from which the command's redirections are taken.
    pub shell_folders: Folders,
}

impl Line {
    /// Reads a line that a shell ran from `start`.
    pub fn read(text: &str, start: &Folders) -> Result<Self, Unparsed> {
        let mut reader = Reader::default();
        let mut script = shell::read(text, &mut reader.cost)?;
        let moves = std::mem::take(&mut script.moves);
        let ends_in_forgiven = reader.add(script, start)?;
        Ok(Self {
            commands: reader.commands,
            ends_in_forgiven,
            moves,
        })
    }
}

impl Command {
    /// Returns where the program may work, after options such as `git -C`.
    pub fn program_folders(&self) -> Folders {
        let options = self.program.folders.iter();
        options.fold(self.shell_folders.clone(), |folders, path| {
            folders.enter(path)
        })
    }
}

#[derive(Default)]
struct Reader {
    commands: Vec<Command>,
    /// The line's assignments to variables that some program takes options from.
    assignments: BTreeSet<String>,
    cost: ParseCost,
}

impl Reader {
    /// Adds a script's commands, and returns whether the last one written is forgiven.
    fn add(&mut self, script: Script, start: &Folders) -> Result<bool, Unparsed> {
        self.assign(&script.assignments)?;
        let mut ends_in_forgiven = false;
        // Most commands have the same moves as the one before.
        let (mut moves, mut folders) = (Vec::new(), start.clone());
        for syntax in script.commands {
            if syntax.moves != moves {
                moves.clone_from(&syntax.moves);
                folders = start.after(&moves);
            }
            let program = self.look_up(&syntax)?;
            ends_in_forgiven = program.has(Trait::Forgiven);
            self.add_command(Command {
                syntax,
                program,
                shell_folders: folders.clone(),
            })?;
        }
        Ok(ends_in_forgiven)
    }

    fn add_command(&mut self, mut command: Command) -> Result<(), Unparsed> {
        if command.program.has(Trait::AddsOperands) {
            command.syntax.proof = Proof::NOTHING;
        }
        let Some(inner) = &command.program.inner_shell else {
            self.commands.push(command);
            return Ok(());
        };
        let script = shell::read_inner(inner, &command.syntax, &mut self.cost)?;
        let start = command.program_folders();
        self.assign(&command.syntax.assignments)?;
        self.assign(&command.syntax.words)?;
        self.commands.push(command);
        self.add(script, &start).map(drop)
    }

    fn look_up(&self, syntax: &SimpleCommand) -> Result<Program, Unparsed> {
        if !syntax.runs_program {
            return Ok(Program::default());
        }
        let words = [&syntax.assignments[..], &syntax.words].concat();
        let exported = self.assignments.iter().cloned().collect();
        programs::look_up(&words, exported).map_err(|_| Unparsed)
    }

    fn assign(&mut self, words: &[String]) -> Result<(), Unparsed> {
        let sets_options = |word: &&String| {
            let name = word.split_once('=').map(|(name, _)| name);
            name.is_some_and(programs::is_option_variable)
        };
        self.assignments
            .extend(words.iter().filter(sets_options).cloned());
        if self.assignments.iter().map(String::len).sum::<usize>() > MAX_ASSIGNMENT_BYTES {
            return Err(Unparsed);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Line, Unparsed> {
        Line::read(text, &Folders::Unknown)
    }

    /// A program is in capitals if it determines the line's status.
    #[test]
    fn an_inner_shells_commands_decide_where_the_shell_does() {
        let show = |command: &Command| match &command.syntax.words[0] {
            program if command.syntax.proof.determines_status => program.to_uppercase(),
            program => program.clone(),
        };
        for (text, expected) in [
            ("bash -lc 'a && b' && c", "BASH A B C"),
            ("bash +x -O extglob -c 'a'", "BASH A"),
            ("sudo sh -c 'a' | c", "sudo a C"),
            ("bash -nc a", "BASH a"),
            ("xargs sh -c a", "xargs a"),
            ("bash -o pipefail -c 'a | b'", "BASH A B"),
            ("set -o pipefail; sh -c 'a | b'", "set SH a B"),
            ("bash script.sh -c a", "BASH"),
        ] {
            let programs = Vec::from_iter(read(text).unwrap().commands.iter().map(show));
            assert_eq!(programs.join(" "), expected, "{text}");
        }
    }

    #[test]
    fn a_line_is_unparsed_if_its_inner_script_is_or_it_has_too_many_wrappers() {
        let wrapped = |count| "sudo ".repeat(count) + "a";
        assert!(read("sh -c 'a'").is_ok() && read(&wrapped(63)).is_ok());
        assert!(read("sh -c 'a ('").is_err() && read(&wrapped(64)).is_err());
    }

    #[test]
    fn only_the_last_command_written_is_forgiven() {
        let is_forgiven = |text| read(text).unwrap().ends_in_forgiven;
        let forgiven = ["a && git -C x diff", "a | grep $(b)", "(a && [ -f x ])"];
        assert_eq!(forgiven.map(is_forgiven), [true; 3]);
        let others = ["grep x && a", "a $(grep x)", "git log", "sh -c 'grep x'"];
        assert_eq!(others.map(is_forgiven), [false; 4]);
    }
}
