//! Follows a script as a shell would, and notes each command with what is known when it runs.

use super::arguments::{is_option, letters};
use super::effect::effect;
use super::forms::{Form, forms};
use super::parse::{Work, parse};
use super::syntax::{Joint, Kind, Part};
use super::words::{FORGIVEN, SHELLS};
use super::{Command, Folder, Line, Unread, is_spelt_out};

/// A rule may try each name in a line from each of its folders.
const MOST_CHANGES_OF_FOLDER: usize = 64;
const LONGEST_FOLDER: usize = 1 << 10;

/// `cp` joins one word to each of the others, so a command's number of words times its longest.
const MOST_JOINED_BYTES: usize = 16 << 20;

pub fn read(text: &str) -> Result<Line, Unread> {
    let mut walk = Walk::default();
    let script = parse(text, 0, &mut walk.work)?;
    walk.script(&script, true)?;
    walk.line.last_folder = walk.shell.folder;
    Ok(walk.line)
}

#[derive(Default)]
struct Walk {
    line: Line,
    shell: Shell,
    step: usize,
    depth: usize,
    changes_of_folder: usize,
    /// The command at hand runs only if the one before it failed.
    follows_failure: bool,
    work: Work,
}

/// What earlier commands have done to the shell that runs the next.
#[derive(Clone, Default)]
struct Shell {
    has_pipefail: bool,
    /// It may have ended with a status of 0, which then proves nothing of what follows.
    may_have_succeeded: bool,
    folder: Folder,
    /// For `cd -`.
    previous_folder: Option<Folder>,
    pushed_folders: Vec<Folder>,
}

/// In each method, `decides` says whether a status of 0 for the line proves one for this part.
impl Walk {
    fn script(&mut self, script: &[Part], decides: bool) -> Result<(), Unread> {
        let ends_chain = |part: &Part| matches!(part.joint, Joint::End | Joint::Background);
        let mut chains = script.split_inclusive(ends_chain).peekable();
        while let Some(chain) = chains.next() {
            if joint_after(chain) == Joint::Background {
                self.in_subshell(|walk| walk.chain(chain, false))?;
            } else {
                self.chain(chain, decides && chains.peek().is_none())?;
            }
        }
        Ok(())
    }

    /// Pipelines that `&&` and `||` join.
    fn chain(&mut self, chain: &[Part], decides: bool) -> Result<(), Unread> {
        let pipelines = Vec::from_iter(chain.split_inclusive(|part| part.joint != Joint::Pipe));
        let ends_in_or = |pipeline: &&[Part]| joint_after(pipeline) == Joint::Or;
        let last_or = pipelines.iter().rposition(ends_in_or);
        let first_proved = last_or.map_or(0, |place| place + 2);
        // Only the first pipeline surely runs. A later one has surely run only for those that `&&`
        // joins to it.
        let mut surely_has_pipefail = false;
        for (place, pipeline) in pipelines.iter().enumerate() {
            let follows_failure = pipelines[..place].last().is_some_and(ends_in_or);
            self.follows_failure = follows_failure;
            self.pipeline(pipeline, decides && place >= first_proved)?;
            if place == 0 {
                surely_has_pipefail = self.shell.has_pipefail;
            }
            surely_has_pipefail &= self.shell.has_pipefail;
            if follows_failure || joint_after(pipeline) != Joint::And {
                self.shell.has_pipefail = surely_has_pipefail;
            }
        }
        Ok(())
    }

    fn pipeline(&mut self, parts: &[Part], decides: bool) -> Result<(), Unread> {
        if self.depth == 0 {
            self.step += 1;
        }
        let decides = decides && !parts.iter().any(|part| part.is_negated);
        if let [only] = parts {
            return self.part(only, decides);
        }
        for part in parts {
            let counts = self.shell.has_pipefail || part.joint != Joint::Pipe;
            self.in_subshell(|walk| walk.part(part, decides && counts))?;
        }
        Ok(())
    }

    fn part(&mut self, part: &Part, decides: bool) -> Result<(), Unread> {
        self.depth += 1;
        for script in &part.substitutions {
            self.in_subshell(|walk| walk.script(script, false))?;
        }
        self.command(part, decides)?;
        match &part.kind {
            Kind::Simple => {}
            Kind::Group(script) => self.script(script, decides)?,
            Kind::Subshell(script) => self.in_subshell(|walk| walk.script(script, decides))?,
            Kind::Control(script) => {
                let had_pipefail = self.shell.has_pipefail;
                let first = self.line.commands.len();
                self.script(script, false)?;
                let mut inner = self.line.commands[first..].iter();
                self.shell.has_pipefail = had_pipefail && !inner.any(|command| command.is("set"));
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn in_subshell(
        &mut self,
        walk: impl FnOnce(&mut Self) -> Result<(), Unread>,
    ) -> Result<(), Unread> {
        let shell = self.shell.clone();
        walk(self)?;
        self.shell = shell;
        Ok(())
    }

    fn command(&mut self, part: &Part, decides: bool) -> Result<(), Unread> {
        let texts = [
            &part.words,
            &part.inputs,
            &part.outputs,
            &part.here_documents,
        ];
        if texts.iter().all(|texts| texts.is_empty()) {
            return Ok(());
        }
        let longest = part.words.iter().map(String::len).max().unwrap_or(0);
        if part.words.len().saturating_mul(longest) > MOST_JOINED_BYTES {
            return Err(Unread);
        }
        let forms = match part.kind {
            Kind::Simple => forms(&part.assignments, &part.words)?,
            Kind::Group(_) | Kind::Subshell(_) | Kind::Control(_) => Vec::new(),
        };
        let decides = decides && !self.shell.may_have_succeeded;
        let inner = forms.iter().find_map(InnerShell::of);
        let is_forgiven = |form: &Form| !form.is_doubtful && form.is_any(FORGIVEN);
        let ends_in_forgiven = forms.iter().any(is_forgiven);
        self.line.commands.push(Command {
            words: part.words.clone(),
            effect: effect(&forms, inner.is_some()),
            forms,
            decides,
            step: self.step,
            folder: self.shell.folder.clone(),
            inputs: part.inputs.clone(),
            outputs: part.outputs.clone(),
            here_documents: part.here_documents.clone(),
        });
        if let Some(inner) = inner {
            let script = parse(&inner.script, self.depth, &mut self.work)?;
            self.in_subshell(|walk| {
                walk.shell.has_pipefail = inner.has_pipefail;
                walk.script(&script, decides && inner.surely_runs)
            })?;
        }
        self.line.ends_in_forgiven = ends_in_forgiven;
        match (&part.kind, part.words.split_first()) {
            (Kind::Simple, Some((program, arguments))) => self.builtin(program, arguments),
            _ => Ok(()),
        }
    }

    /// What a command does to the shell itself.
    fn builtin(&mut self, program: &str, arguments: &[String]) -> Result<(), Unread> {
        let shell = &mut self.shell;
        let operand = arguments.iter().find(|word| !is_option(word));
        let operand = operand.map(String::as_str);
        match program {
            "set" => shell.has_pipefail = pipefail(arguments).unwrap_or(shell.has_pipefail),
            "exit" => shell.may_have_succeeded |= may_exit_0(operand, self.follows_failure),
            "exec" => shell.may_have_succeeded |= operand.is_some(),
            "trap" => shell.may_have_succeeded |= operand.is_some_and(|code| code.contains("exit")),
            "cd" => return self.change_folder(operand.unwrap_or("~")),
            "pushd" => {
                shell.pushed_folders.push(shell.folder.clone());
                return self.change_folder(operand.unwrap_or("-"));
            }
            "popd" => shell.folder = shell.pushed_folders.pop().unwrap_or(UNKNOWN_FOLDER),
            _ => {}
        }
        Ok(())
    }

    fn change_folder(&mut self, operand: &str) -> Result<(), Unread> {
        let shell = &mut self.shell;
        let previous = shell.previous_folder.replace(shell.folder.clone());
        if operand == "-" {
            shell.folder = previous.unwrap_or(UNKNOWN_FOLDER);
        } else if !is_spelt_out(operand) {
            shell.folder = UNKNOWN_FOLDER;
        } else if operand.starts_with('/') {
            shell.folder.way = vec![operand.into()];
        } else {
            shell.folder.way.push(operand.into());
        }
        self.changes_of_folder += 1;
        let length: usize = shell.folder.way.iter().map(String::len).sum();
        if self.changes_of_folder > MOST_CHANGES_OF_FOLDER || length > LONGEST_FOLDER {
            return Err(Unread);
        }
        Ok(())
    }
}

const UNKNOWN_FOLDER: Folder = Folder {
    is_from_unknown: true,
    way: Vec::new(),
};

fn joint_after(parts: &[Part]) -> Joint {
    parts.last().map_or(Joint::End, |last| last.joint)
}

fn may_exit_0(status: Option<&str>, follows_failure: bool) -> bool {
    match status {
        None | Some("$?") => !follows_failure,
        Some(status) => !matches!(status.parse::<u8>(), Ok(1..)),
    }
}

/// Whether a shell's `options` turn it on or off, if they do either.
fn pipefail(options: &[String]) -> Option<bool> {
    let pairs = options.windows(2).take_while(|pair| pair[0] != "--");
    let last = pairs.filter(|pair| pair[1] == "pipefail").last()?;
    Some(letters(&last[0]).contains('o'))
}

/// What `sh -c` starts.
struct InnerShell {
    script: String,
    has_pipefail: bool,
    surely_runs: bool,
}

impl InnerShell {
    fn of(form: &Form) -> Option<Self> {
        if !form.is_any(SHELLS) {
            return None;
        }
        let arguments = &form.words[1..];
        let is_switch = |word: &str| word.starts_with(['-', '+']);
        let takes_value =
            |word: &str| is_switch(word) && !word.starts_with("--") && word.ends_with(['o', 'O']);
        let is_own = |place: usize| {
            is_switch(&arguments[place]) || (place > 0 && takes_value(&arguments[place - 1]))
        };
        let script = (0..arguments.len()).find(|place| !is_own(*place))?;
        let options = &arguments[..script];
        let has = |letter| options.iter().any(|word| letters(word).contains(letter));
        let only_checks = has('n') || options.iter().any(|word| word == "noexec");
        has('c').then(|| Self {
            script: arguments[script].clone(),
            has_pipefail: pipefail(options) == Some(true),
            surely_runs: !only_checks && !form.is_behind_xargs,
        })
    }
}
