//! Follows a script as a shell would, and notes each command with what is known when it runs.

use std::collections::{BTreeMap, BTreeSet};

use super::parse::{ParseCost, parse};
use super::syntax::{Connector, Part, PartKind};
use super::{Command, Folder, Line, Unparsed};
use crate::audit::programs::{self, Program, Trait, is_option, pipefail_setting, sets_noexec};

/// Each command gets a copy of its folder and its variables, so these limits keep the work linear.
const MAX_FOLDER_CHANGES: usize = 64;
const MAX_FOLDER_BYTES: usize = 1 << 10;
const MAX_ASSIGNMENT_BYTES: usize = 1 << 10;

/// The placeholder for an earlier folder that the line does not show.
const EARLIER_FOLDER: &str = "$OLDPWD";

pub fn parse_and_walk(text: &str) -> Result<Line, Unparsed> {
    let mut walk = Walk::default();
    let script = parse(text, 0, &mut walk.cost)?;
    walk.script(&script, true)?;
    walk.line.last_folder = walk.shell.folder;
    Ok(walk.line)
}

#[derive(Default)]
struct Walk {
    line: Line,
    shell: Shell,
    pipeline_number: usize,
    depth: usize,
    folder_changes: usize,
    /// The current command runs only if the one before it failed.
    follows_failure: bool,
    /// The functions that the line has defined so far.
    functions: BTreeSet<String>,
    cost: ParseCost,
}

/// What earlier commands have done to the shell that runs the next.
#[derive(Clone, Default)]
struct Shell {
    has_pipefail: bool,
    /// The shell may have exited with a status of 0, which then proves nothing of what follows.
    may_have_succeeded: bool,
    folder: Folder,
    /// The folder that `cd -` goes to.
    previous_folder: Option<Folder>,
    pushed_folders: Vec<Folder>,
    /// The latest assignment to each variable that some program takes arguments from.
    assignments: BTreeMap<String, String>,
}

/// In each method, `determines_status` says whether a status of 0 for the line proves one for
/// this part.
impl Walk {
    fn script(&mut self, script: &[Part], determines_status: bool) -> Result<(), Unparsed> {
        let ends_chain =
            |part: &Part| matches!(part.connector, Connector::End | Connector::Background);
        let mut chains = script.split_inclusive(ends_chain).peekable();
        while let Some(chain) = chains.next() {
            if connector_after(chain) == Connector::Background {
                self.in_subshell(|walk| walk.chain(chain, false))?;
            } else {
                self.chain(chain, determines_status && chains.peek().is_none())?;
            }
        }
        Ok(())
    }

    /// Walks a chain of pipelines that `&&` and `||` join.
    fn chain(&mut self, chain: &[Part], determines_status: bool) -> Result<(), Unparsed> {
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
            self.pipeline(pipeline, determines_status && position >= first_proved)?;
            if position == 0 {
                surely_has_pipefail = self.shell.has_pipefail;
            }
            surely_has_pipefail &= self.shell.has_pipefail;
            if follows_failure || connector_after(pipeline) != Connector::And {
                self.shell.has_pipefail = surely_has_pipefail;
            }
        }
        Ok(())
    }

    fn pipeline(&mut self, parts: &[Part], determines_status: bool) -> Result<(), Unparsed> {
        if self.depth == 0 {
            self.pipeline_number += 1;
        }
        let determines_status = determines_status && !parts.iter().any(|part| part.is_negated);
        if let [only] = parts {
            return self.part(only, determines_status);
        }
        for part in parts {
            let counts = self.shell.has_pipefail || part.connector != Connector::Pipe;
            self.in_subshell(|walk| walk.part(part, determines_status && counts))?;
        }
        Ok(())
    }

    fn part(&mut self, part: &Part, determines_status: bool) -> Result<(), Unparsed> {
        self.depth += 1;
        for script in &part.substitutions {
            self.in_subshell(|walk| walk.script(script, false))?;
        }
        self.command(part, determines_status)?;
        match &part.kind {
            PartKind::Simple => {}
            PartKind::Group(script) => self.script(script, determines_status)?,
            PartKind::Subshell(script) => {
                self.in_subshell(|walk| walk.script(script, determines_status))?
            }
            PartKind::Control(script) => {
                let had_pipefail = self.shell.has_pipefail;
                let first = self.line.commands.len();
                self.script(script, false)?;
                let mut inner = self.line.commands[first..].iter();
                let sets_option = |one: &Command| matches!(&*one.program.name, "set" | "shopt");
                self.shell.has_pipefail = had_pipefail && !inner.any(sets_option);
                self.functions.extend(part.defines.clone());
            }
        }
        self.depth -= 1;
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

    fn command(&mut self, part: &Part, determines_status: bool) -> Result<(), Unparsed> {
        let texts = [
            &part.words,
            &part.inputs,
            &part.outputs,
            &part.here_documents,
        ];
        if part.words.is_empty() {
            self.shell.assign(&part.assignments)?;
        }
        if texts.iter().all(|texts| texts.is_empty()) {
            return Ok(());
        }
        let program = self.look_up(part)?;
        let calls_function = part
            .words
            .first()
            .is_some_and(|name| self.functions.contains(name));
        let determines_status = determines_status
            && !self.shell.may_have_succeeded
            && !calls_function
            && !program.has(Trait::AddsOperands);
        let ends_in_forgiven = program.has(Trait::Forgiven);
        let inner_shell = program.inner_shell.clone();
        let inner_folders = program.folders.clone();
        self.line.commands.push(Command {
            words: part.words.clone(),
            program,
            determines_status,
            pipeline_number: self.pipeline_number,
            folder: self.shell.folder.clone(),
            inputs: part.inputs.clone(),
            outputs: part.outputs.clone(),
            here_documents: part.here_documents.clone(),
        });
        if let Some(inner) = inner_shell {
            let script = parse(&inner.script, self.depth, &mut self.cost)?;
            self.in_subshell(|walk| {
                walk.shell.has_pipefail = inner.has_pipefail;
                walk.shell.assign(&part.assignments)?;
                walk.shell.assign(&part.words)?;
                for folder in &inner_folders {
                    walk.change_folder(folder)?;
                }
                walk.script(&script, determines_status && inner.runs_script)
            })?;
        }
        self.line.ends_in_forgiven = ends_in_forgiven;
        match part.kind {
            PartKind::Simple => self.builtin(&part.words),
            PartKind::Group(_) | PartKind::Subshell(_) | PartKind::Control(_) => Ok(()),
        }
    }

    fn look_up(&self, part: &Part) -> Result<Program, Unparsed> {
        if !matches!(part.kind, PartKind::Simple) || part.words.is_empty() {
            return Ok(Program::default());
        }
        let words = [&part.assignments[..], &part.words].concat();
        let earlier = self.shell.assignments.values().cloned();
        programs::look_up(&words, earlier.collect()).map_err(|_| Unparsed)
    }

    /// Notes what a command does to the shell itself.
    fn builtin(&mut self, mut words: &[String]) -> Result<(), Unparsed> {
        while let [first, rest @ ..] = words
            && matches!(first.as_str(), "builtin" | "command" | "time")
        {
            words = rest;
        }
        let Some((name, arguments)) = words.split_first() else {
            return Ok(());
        };
        let shell = &mut self.shell;
        let operand = arguments.iter().find(|word| !is_option(word));
        let operand = operand.map(String::as_str);
        match name.as_str() {
            "set" => {
                shell.has_pipefail = pipefail_setting(arguments).unwrap_or(shell.has_pipefail);
                shell.may_have_succeeded |= sets_noexec(arguments);
            }
            "shopt" => shell.has_pipefail &= !arguments.iter().any(|word| word == "pipefail"),
            "export" | "declare" | "typeset" => shell.assign(arguments)?,
            "exit" => shell.may_have_succeeded |= may_exit_0(operand, self.follows_failure),
            "exec" => shell.may_have_succeeded |= operand.is_some(),
            "trap" => shell.may_have_succeeded |= operand.is_some_and(|code| code.contains("exit")),
            "cd" => return self.change_folder(operand.unwrap_or("~")),
            "pushd" => {
                shell.pushed_folders.push(shell.folder.clone());
                return self.change_folder(operand.unwrap_or("-"));
            }
            "popd" => shell.folder = shell.pushed_folders.pop().unwrap_or_else(earlier_folder),
            _ => {}
        }
        Ok(())
    }

    fn change_folder(&mut self, operand: &str) -> Result<(), Unparsed> {
        let shell = &mut self.shell;
        let previous = shell.previous_folder.replace(shell.folder.clone());
        if operand == "-" {
            shell.folder = previous.unwrap_or_else(earlier_folder);
        } else if operand.starts_with('/') {
            shell.folder = vec![operand.into()];
        } else {
            shell.folder.push(operand.into());
        }
        self.folder_changes += 1;
        let length: usize = shell.folder.iter().map(String::len).sum();
        if self.folder_changes > MAX_FOLDER_CHANGES || length > MAX_FOLDER_BYTES {
            return Err(Unparsed);
        }
        Ok(())
    }
}

impl Shell {
    fn assign(&mut self, words: &[String]) -> Result<(), Unparsed> {
        for word in words {
            if let Some((name, _)) = word.split_once('=')
                && programs::is_option_variable(name)
            {
                if word.len() > MAX_ASSIGNMENT_BYTES {
                    return Err(Unparsed);
                }
                self.assignments.insert(name.into(), word.clone());
            }
        }
        Ok(())
    }
}

fn earlier_folder() -> Folder {
    vec![EARLIER_FOLDER.into()]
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
