//! Follows a script as a shell would, and notes each command with what is known when it runs.

use std::collections::BTreeSet;
use std::ops::Range;

use super::options::{InnerShell, is_option, pipefail_setting, sets_noexec};
use super::parse::{ParseCost, parse};
use super::syntax::{Connector, Part, PartKind};
use super::{Destination, Move, Proof, Script, SimpleCommand, Unparsed, may_move};

/// Each command gets a copy of the moves before it, so this limit keeps the work linear.
const MAX_MOVES: usize = 64;

/// What a loop or a function does to the folder, where it may move the shell any number of times.
const MAY_BE_ANYWHERE: Move = Move {
    to: Destination::Unknown,
    is_sure: false,
};

pub fn read(line: &str, cost: &mut ParseCost) -> Result<Script, Unparsed> {
    let whole_line = Proof {
        determines_status: true,
        always_runs: true,
    };
    Walk::default().finish(&parse(line, 0, cost)?, whole_line)
}

/// Reads the script of the `sh -c` that `outer` runs. Its moves start from `outer`'s folder.
pub fn read_inner(
    inner: &InnerShell,
    outer: &SimpleCommand,
    cost: &mut ParseCost,
) -> Result<Script, Unparsed> {
    let mut walk = Walk {
        depth: outer.depth,
        pipeline_number: outer.pipeline_number,
        ..Walk::default()
    };
    walk.shell.has_pipefail = inner.has_pipefail;
    let proof = if inner.runs_script {
        outer.proof
    } else {
        Proof::NOTHING
    };
    walk.finish(&parse(&inner.script, outer.depth, cost)?, proof)
}

#[derive(Default)]
struct Walk {
    script: Script,
    shell: Shell,
    pipeline_number: usize,
    depth: usize,
    /// The number of moves so far, in any subshell.
    move_count: usize,
    /// The current command runs only if the one before it failed.
    follows_failure: bool,
    /// The functions that the line has defined so far.
    functions: BTreeSet<String>,
    /// The positions of the commands in each function's body.
    function_bodies: Vec<Range<usize>>,
    any_function_moves: bool,
}

/// What earlier commands have done to the shell that runs the next.
#[derive(Clone, Default)]
struct Shell {
    has_pipefail: bool,
    may_have_exited: bool,
    /// The shell may have exited with a status of 0, which then proves nothing of what follows.
    may_have_succeeded: bool,
    /// The moves so far. After a part, those that it made are sure if its success proves them.
    moves: Vec<Move>,
}

impl Walk {
    fn finish(mut self, parts: &[Part], proof: Proof) -> Result<Script, Unparsed> {
        self.script(parts, proof)?;
        // A function runs where it is called.
        for body in self.function_bodies.iter().filter(|_| self.move_count > 0) {
            for command in &mut self.script.commands[body.clone()] {
                command.moves = vec![MAY_BE_ANYWHERE];
            }
        }
        if self.shell.may_have_succeeded {
            self.shell.doubt_moves_from(0);
        }
        Ok(Script {
            moves: self.shell.moves,
            ..self.script
        })
    }

    fn script(&mut self, script: &[Part], proof: Proof) -> Result<(), Unparsed> {
        let first_move = self.shell.moves.len();
        let ends_chain =
            |part: &Part| matches!(part.connector, Connector::End | Connector::Background);
        let mut chains = script.split_inclusive(ends_chain).peekable();
        while let Some(chain) = chains.next() {
            self.shell.doubt_moves_from(first_move);
            if connector_after(chain) == Connector::Background {
                self.in_subshell(|walk| walk.chain(chain, proof.deciding_if(false)))?;
            } else {
                self.chain(chain, proof.deciding_if(chains.peek().is_none()))?;
            }
        }
        Ok(())
    }

    /// Walks a chain of pipelines that `&&` and `||` join.
    fn chain(&mut self, chain: &[Part], mut proof: Proof) -> Result<(), Unparsed> {
        let first_move = self.shell.moves.len();
        let pipelines =
            Vec::from_iter(chain.split_inclusive(|part| part.connector != Connector::Pipe));
        let ends_in_or = |pipeline: &&[Part]| connector_after(pipeline) == Connector::Or;
        let last_or = pipelines.iter().rposition(ends_in_or);
        let first_proved = last_or.map_or(0, |position| position + 2);
        // Only the first pipeline surely runs. A later one has surely run only for those that `&&`
        // joins to it.
        let mut surely_has_pipefail = false;
        for (position, pipeline) in pipelines.iter().enumerate() {
            let follows_failure = pipelines[..position].last().is_some_and(ends_in_or);
            self.follows_failure = follows_failure;
            self.pipeline(pipeline, proof.deciding_if(position >= first_proved))?;
            proof.always_runs = false;
            if position == 0 {
                surely_has_pipefail = self.shell.has_pipefail;
            }
            surely_has_pipefail &= self.shell.has_pipefail;
            if follows_failure || connector_after(pipeline) != Connector::And {
                self.shell.has_pipefail = surely_has_pipefail;
            }
            if follows_failure || ends_in_or(pipeline) {
                self.shell.doubt_moves_from(first_move);
            }
        }
        Ok(())
    }

    fn pipeline(&mut self, parts: &[Part], proof: Proof) -> Result<(), Unparsed> {
        if self.depth == 0 {
            self.pipeline_number += 1;
        }
        let is_negated = parts.iter().any(|part| part.is_negated);
        let proof = proof.deciding_if(!is_negated);
        if let [only] = parts {
            let first_move = self.shell.moves.len();
            self.part(only, proof)?;
            if is_negated {
                self.shell.doubt_moves_from(first_move);
            }
            return Ok(());
        }
        for part in parts {
            let counts = self.shell.has_pipefail || part.connector != Connector::Pipe;
            self.in_subshell(|walk| walk.part(part, proof.deciding_if(counts)))?;
        }
        Ok(())
    }

    fn part(&mut self, part: &Part, proof: Proof) -> Result<(), Unparsed> {
        self.depth += 1;
        for script in &part.substitutions {
            self.in_subshell(|walk| walk.script(script, Proof::NOTHING))?;
        }
        match &part.kind {
            PartKind::Function(_) => self.command(part, Proof::NOTHING),
            _ => self.command(part, proof),
        }
        let (first_command, first_move) = (self.script.commands.len(), self.shell.moves.len());
        match &part.kind {
            PartKind::Simple => self.builtin(&part.words)?,
            PartKind::Group(script) => self.script(script, proof)?,
            PartKind::Subshell(script) => self.in_subshell(|walk| walk.script(script, proof))?,
            PartKind::Condition(script) => self.skippable(script)?,
            PartKind::Loop(script) => {
                self.skippable(script)?;
                if self.shell.moves.len() > first_move {
                    // A later round starts where the one before it ended.
                    for command in &mut self.script.commands[first_command..] {
                        command.moves.insert(first_move, MAY_BE_ANYWHERE);
                    }
                    self.shell.moves.insert(first_move, MAY_BE_ANYWHERE);
                }
            }
            PartKind::Function(script) => {
                self.skippable(script)?;
                self.functions.extend(part.words.first().cloned());
                self.function_bodies
                    .push(first_command..self.script.commands.len());
                self.any_function_moves |= self.shell.moves.len() > first_move;
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// Walks the body of a condition, a loop or a function, any of whose commands may not run.
    fn skippable(&mut self, script: &[Part]) -> Result<(), Unparsed> {
        let had_pipefail = self.shell.has_pipefail;
        let (first_command, first_move) = (self.script.commands.len(), self.shell.moves.len());
        self.script(script, Proof::NOTHING)?;
        self.shell.doubt_moves_from(first_move);
        let mut inner = self.script.commands[first_command..].iter();
        let sets_option = |one: &SimpleCommand| {
            let name = without_builtin_prefix(&one.words).first();
            name.is_some_and(|name| name == "set" || name == "shopt")
        };
        self.shell.has_pipefail = had_pipefail && !inner.any(sets_option);
        Ok(())
    }

    fn in_subshell(
        &mut self,
        walk: impl FnOnce(&mut Self) -> Result<(), Unparsed>,
    ) -> Result<(), Unparsed> {
        let shell = self.shell.clone();
        walk(self)?;
        self.shell = shell;
        Ok(())
    }

    fn command(&mut self, part: &Part, proof: Proof) {
        if part.words.is_empty() {
            self.script.assignments.extend_from_slice(&part.assignments);
        }
        let texts = [
            &part.words,
            &part.inputs,
            &part.outputs,
            &part.here_documents,
        ];
        if texts.iter().all(|texts| texts.is_empty()) {
            return;
        }
        let calls_function = part
            .words
            .first()
            .is_some_and(|name| self.functions.contains(name));
        self.script.commands.push(SimpleCommand {
            assignments: part.assignments.clone(),
            words: part.words.clone(),
            runs_program: matches!(part.kind, PartKind::Simple) && !part.words.is_empty(),
            proof: Proof {
                determines_status: proof.determines_status
                    && !self.shell.may_have_succeeded
                    && !calls_function,
                always_runs: proof.always_runs
                    && !self.shell.may_have_exited
                    && !self.shell.may_have_succeeded,
            },
            pipeline_number: self.pipeline_number,
            moves: self.shell.moves.clone(),
            inputs: part.inputs.clone(),
            outputs: part.outputs.clone(),
            here_documents: part.here_documents.clone(),
            depth: self.depth,
        });
    }

    /// Notes what a command does to the shell itself.
    fn builtin(&mut self, words: &[String]) -> Result<(), Unparsed> {
        let Some((name, arguments)) = without_builtin_prefix(words).split_first() else {
            return Ok(());
        };
        let shell = &mut self.shell;
        let operand = arguments.iter().find(|word| !is_option(word));
        let operand = operand.map(String::as_str);
        match name.as_str() {
            _ if self.any_function_moves && self.functions.contains(name) => {
                return self.add_move(MAY_BE_ANYWHERE);
            }
            "cd" | "pushd" | "popd" => {
                let to = destination(name, operand, !shell.moves.is_empty());
                // With `-n`, only the list of folders changes.
                let is_sure = !arguments.iter().any(|word| word == "-n");
                return self.add_move(Move { to, is_sure });
            }
            "eval" if arguments.iter().any(|code| may_move(code)) => {
                return self.add_move(MAY_BE_ANYWHERE);
            }
            "set" => {
                shell.has_pipefail = pipefail_setting(arguments).unwrap_or(shell.has_pipefail);
                shell.may_have_succeeded |= sets_noexec(arguments);
            }
            "shopt" => shell.has_pipefail &= !arguments.iter().any(|word| word == "pipefail"),
            "export" | "declare" | "typeset" => {
                self.script.assignments.extend_from_slice(arguments)
            }
            "exit" => {
                shell.may_have_exited = true;
                shell.may_have_succeeded |= may_exit_0(operand, self.follows_failure);
            }
            "exec" => shell.may_have_succeeded |= operand.is_some(),
            "trap" => shell.may_have_succeeded |= operand.is_some_and(|code| code.contains("exit")),
            _ => {}
        }
        Ok(())
    }

    fn add_move(&mut self, added: Move) -> Result<(), Unparsed> {
        self.shell.moves.push(added);
        self.move_count += 1;
        if self.move_count > MAX_MOVES {
            return Err(Unparsed);
        }
        Ok(())
    }
}

impl Shell {
    fn doubt_moves_from(&mut self, first: usize) {
        for later in &mut self.moves[first..] {
            later.is_sure = false;
        }
    }
}

impl Proof {
    fn deciding_if(mut self, decides: bool) -> Self {
        self.determines_status &= decides;
        self
    }
}

fn without_builtin_prefix(mut words: &[String]) -> &[String] {
    while let [first, rest @ ..] = words
        && matches!(first.as_str(), "builtin" | "command" | "time")
    {
        words = rest;
    }
    words
}

fn destination(builtin: &str, operand: Option<&str>, has_moved: bool) -> Destination {
    match (builtin, operand) {
        ("cd", None) => Destination::Path("~".into()),
        ("cd" | "pushd", Some(path)) if path != "-" && !path.starts_with('+') => {
            Destination::Path(path.into())
        }
        _ if has_moved => Destination::Earlier,
        // Where the shell was before the line began, the line does not show.
        _ => Destination::Unknown,
    }
}

fn connector_after(parts: &[Part]) -> Connector {
    parts.last().map_or(Connector::End, |last| last.connector)
}

fn may_exit_0(status: Option<&str>, follows_failure: bool) -> bool {
    match status {
        None | Some("$?") => !follows_failure,
        Some(status) => !matches!(status.parse::<u8>(), Ok(1..)),
    }
}
