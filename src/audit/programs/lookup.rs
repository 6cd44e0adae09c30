//! Finds a command's row, and notes each spelling of the command on the way there.

use super::arguments::{Argument, Parser};
use super::row::{ProgramKind, Role, Row, Trait};
use super::{Fidelity, Program, Spelling, effect, table};
use crate::audit::shell::InnerShell;
use crate::claude::names::Wildcard;

/// Each spelling copies the command's words, so their number is limited.
const MAX_SPELLINGS: usize = 64;

/// The folders in which programs are installed. In any other, a file with a known program's name
/// may be the project's own script.
const PROGRAM_FOLDERS: [&str; 4] = ["bin", "sbin", ".bin", "Scripts"];

/// The placeholder for the operands that `xargs` adds.
const FROM_XARGS: &str = "{}";

#[derive(Debug)]
pub struct TooManySpellings;

/// Looks a command up in the table of programs. `words` may start with assignments, and `exported`
/// has those that the line made earlier.
pub fn look_up(words: &[String], exported: Vec<String>) -> Result<Program, TooManySpellings> {
    let mut lookup = Lookup {
        program: Program::default(),
        spellings: Vec::new(),
        fidelity: Fidelity::Equivalent,
        assignments: exported,
        appends_operands: false,
    };
    lookup.command(words)?;
    lookup.program.spellings = lookup.spellings;
    Ok(lookup.program)
}

type LookupResult = Result<(), TooManySpellings>;

struct Lookup {
    program: Program,
    spellings: Vec<Spelling>,
    /// The fidelity of the spellings that are yet to be added.
    fidelity: Fidelity,
    assignments: Vec<String>,
    appends_operands: bool,
}

impl Lookup {
    fn command(&mut self, words: &[String]) -> LookupResult {
        if let Some((first, rest)) = words.split_first() {
            self.spell(first, rest)?;
        }
        let assigned = words.iter().take_while(|word| is_assignment(word)).count();
        let (assignments, words) = words.split_at(assigned);
        for assignment in assignments {
            self.add_prefix(assignment);
            self.assignments.push(assignment.clone());
            self.shorten();
        }
        let Some((path, rest)) = words.split_first() else {
            return Ok(());
        };
        self.spell(path, rest)?;
        let (folder, name) = split_path(path);
        let row = table::find(name).filter(|row| self.is_that_program(row, folder));
        let is_launcher = folder == "./" && row.is_some();
        if !folder.is_empty() && !is_launcher {
            self.add_prefix(path);
            self.shorten();
        }
        if !path.ends_with(name) {
            self.shorten();
        }
        self.follow(row.unwrap_or(table::unknown()), name, rest)
    }

    /// Whether a file in `folder` that has the row's name can be taken for the row's program.
    fn is_that_program(&self, row: &Row, folder: &str) -> bool {
        let is_installed = folder.is_empty() || is_program_folder(folder);
        let is_in_project = self.program.has(Trait::RunsProjectCode)
            || !(folder.is_empty() || folder.starts_with('/'));
        let runs_another = matches!(row.fields.kind, ProgramKind::Wrapper | ProgramKind::Shell);
        if row.is_system_tool && is_in_project && !runs_another {
            return false;
        }
        is_installed || row.has(Trait::HasLauncher)
    }

    fn follow(&mut self, row: &Row, written_name: &str, words: &[String]) -> LookupResult {
        self.spell(written_name, words)?;
        let name = match row.names.first() {
            Some(usual) if row.fields.aliases.iter().any(|alias| alias == written_name) => usual,
            _ => written_name,
        };
        self.spell(name, words)?;
        self.program.name = name.into();
        self.program.known_name = table::name_of(name, row);
        self.program.traits.extend(&row.fields.traits);
        if let Some((subcommand, child)) = table::subcommand(name, words) {
            return self.follow(child, &subcommand, &words[1..]);
        }

        let mut parser = Parser::new(row, words);
        parser.take_options();
        let kind = effect::kind_with(row, &parser.arguments);
        let leads_on =
            matches!(kind, ProgramKind::Parent | ProgramKind::Wrapper) && !parser.rest.is_empty();
        if leads_on || parser.module().is_some() || runs_installed_program(kind, &parser) {
            if parser
                .arguments
                .iter()
                .any(|one| one.role == Role::Unlisted)
            {
                return self.guess(row, name, words);
            }
            if kind == ProgramKind::Parent {
                return self.descend(row, name, parser);
            }
            return self.unwrap(row, name, parser);
        }
        if kind == ProgramKind::Shell
            && let Some(inner) = InnerShell::of(words)
        {
            let parameters = words
                .iter()
                .skip_while(|word| **word != inner.script)
                .skip(1);
            self.program.may_read.extend(parameters.cloned());
            self.program.inner_shell = Some(inner);
            return Ok(());
        }
        self.finish(row, name, parser)
    }

    /// Goes on to the subcommand, without the options before it.
    fn descend(&mut self, row: &Row, name: &str, parser: Parser) -> LookupResult {
        let words = parser.rest;
        if !parser.arguments.is_empty() {
            self.add_leading_options(parser.arguments);
            self.shorten();
            return self.follow(row, name, words);
        }
        if row.has(Trait::RunsScriptsByName) {
            return self.follow(row, name, &[&["run".into()], words].concat());
        }
        self.finish(row, name, parser)
    }

    /// Goes on to the command that a wrapper runs.
    fn unwrap(&mut self, row: &Row, name: &str, parser: Parser) -> LookupResult {
        let mut words = wrapped_words(row, &parser);
        let mut options = parser.arguments.iter();
        match options.find(|option| option.role == Role::Placeholder) {
            Some(option) => {
                let placeholder = option.value.as_deref().filter(|value| !value.is_empty());
                for word in &mut words {
                    *word = word.replace(placeholder.unwrap_or(FROM_XARGS), FROM_XARGS);
                }
            }
            None => self.appends_operands |= row.has(Trait::AddsOperands),
        }
        self.add_leading_options(parser.arguments);
        self.shorten();
        // `pnpm run --silent test` has a row of its own.
        if let Some((subcommand, child)) = table::subcommand(name, &words) {
            return self.follow(child, &subcommand, &words[1..]);
        }
        self.add_prefix(name);
        self.command(&words)
    }

    /// Spells a wrapped command both ways after an option that the row lacks, since the next word
    /// may be its value or the command. The program stays unknown.
    fn guess(&mut self, row: &Row, name: &str, words: &[String]) -> LookupResult {
        let mut program = std::mem::take(&mut self.program);
        self.fidelity = Fidelity::Guessed;
        let mut rest = words;
        loop {
            let mut parser = Parser::new(row, rest);
            parser.take_options();
            if row.fields.kind == ProgramKind::Parent {
                self.follow(row, name, parser.rest)?;
            } else {
                self.command(&wrapped_words(row, &parser))?;
            }
            let guessed = std::mem::take(&mut self.program);
            program.may_change.extend(guessed.may_change);
            program.may_change.extend(guessed.may_change_unasked);
            let last_option = parser.arguments.last();
            match parser.rest {
                [_, after @ ..] if last_option.is_some_and(|one| one.role == Role::Unlisted) => {
                    rest = after;
                }
                _ => break,
            }
        }
        self.program = program;
        self.finish(table::unknown(), name, Parser::new(table::unknown(), words))
    }

    /// Reads the innermost program's own arguments.
    fn finish(&mut self, row: &Row, name: &str, mut parser: Parser) -> LookupResult {
        if matches!(
            row.fields.kind,
            ProgramKind::Interpreter | ProgramKind::Shell
        ) {
            // The rest are the script and its own words.
            parser.row = table::unknown();
        }
        parser.take_all();
        let mut arguments = parser.arguments;
        if parser.used_synonym {
            self.spell(name, &words_of(&arguments))?;
        }
        self.spell_implied_options(row, name, &arguments)?;
        arguments.extend(self.arguments_in_variables(row));
        if self.appends_operands {
            arguments.push(Argument::operand(FROM_XARGS, Role::File));
        }
        effect::describe(&mut self.program, row, arguments);
        Ok(())
    }

    /// Spells the command with each option that another of its words implies: `git push origin
    /// +main` is also a `git push --force`.
    fn spell_implied_options(
        &mut self,
        row: &Row,
        name: &str,
        arguments: &[Argument],
    ) -> LookupResult {
        for (option, patterns) in &row.fields.implied_by {
            let patterns = Vec::from_iter(patterns.split_whitespace().map(Wildcard::new));
            let mut heads = arguments
                .iter()
                .filter_map(|one| one.option.as_ref().or(one.value.as_ref()));
            if heads.any(|word| patterns.iter().any(|pattern| pattern.matches(word))) {
                self.shorten();
                self.spell(&format!("{name} {option}"), &words_of(arguments))?;
            }
        }
        Ok(())
    }

    fn arguments_in_variables(&self, row: &Row) -> Vec<Argument> {
        let assignments = self
            .assignments
            .iter()
            .filter_map(|one| one.split_once('='));
        let values =
            assignments.filter(|(name, _)| row.fields.variables.iter().any(|own| own == name));
        let words = values.flat_map(|(_, value)| value.split_whitespace());
        let words = Vec::from_iter(words.map(String::from));
        let mut parser = Parser::new(row, &words);
        parser.take_all();
        for assignment in &self.assignments {
            if let Some(role @ Role::Makes(ProgramKind::Rewriter)) =
                parser.role_of_keyword(assignment)
            {
                parser.arguments.push(Argument::operand(assignment, role));
            }
        }
        parser.arguments
    }

    fn add_leading_options(&mut self, options: Vec<Argument>) {
        let values = options.iter().filter_map(|option| option.value.clone());
        self.program.may_read.extend(values);
        effect::add_arguments(&mut self.program, options);
    }

    fn add_prefix(&mut self, word: &str) {
        let prefix = Argument::operand(word, Role::Prefix);
        self.program.arguments.push(prefix);
    }

    fn shorten(&mut self) {
        self.fidelity = self.fidelity.max(Fidelity::Shortened);
    }

    fn spell(&mut self, name: &str, rest: &[String]) -> LookupResult {
        let words = name.split(' ').chain(rest.iter().map(String::as_str));
        if self
            .spellings
            .last()
            .is_some_and(|last| last.words.iter().eq(words.clone()))
        {
            return Ok(());
        }
        if self.spellings.len() == MAX_SPELLINGS {
            return Err(TooManySpellings);
        }
        let words = Vec::from_iter(words.map(String::from));
        self.spellings.push(Spelling {
            text: words.join(" "),
            words,
            fidelity: self.fidelity,
        });
        Ok(())
    }
}

/// Whether an interpreter's script is a program in its own right, as in `php vendor/bin/pest`.
fn runs_installed_program(kind: ProgramKind, parser: &Parser) -> bool {
    let (ProgramKind::Interpreter | ProgramKind::Shell, Some(script)) = (kind, parser.rest.first())
    else {
        return false;
    };
    let may_have_other_script = |one: &Argument| matches!(one.role, Role::Script | Role::Unlisted);
    let (folder, name) = split_path(script);
    let is_launcher = table::find(name).is_some_and(|row| row.has(Trait::HasLauncher));
    (is_program_folder(folder) || is_launcher)
        && !parser.arguments.iter().any(may_have_other_script)
}

/// Whether programs are installed in `folder`, which has its closing slash.
fn is_program_folder(folder: &str) -> bool {
    let last_name = folder.rsplit(['/', '\\']).nth(1).unwrap_or_default();
    PROGRAM_FOLDERS.contains(&last_name)
}

/// The words of the command that follows a wrapper's options.
fn wrapped_words(row: &Row, parser: &Parser) -> Vec<String> {
    let command = parser.rest.iter().skip(row.fields.own_operands);
    parser
        .module()
        .into_iter()
        .chain(command)
        .cloned()
        .collect()
}

fn words_of(arguments: &[Argument]) -> Vec<String> {
    let words = arguments
        .iter()
        .flat_map(|one| one.option.iter().chain(&one.value));
    words.cloned().collect()
}

fn is_assignment(word: &str) -> bool {
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    word.split_once('=')
        .is_some_and(|(name, _)| !name.is_empty() && is_name(name))
}

/// Splits a program's path into its folder, with the closing slash, and its name without an
/// extension or a minor version: `python3` for `python3.12.exe`.
fn split_path(path: &str) -> (&str, &str) {
    let (folder, mut name) = path.split_at(path.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
    while let Some((stem, suffix)) = name.rsplit_once('.')
        && !stem.is_empty()
        && (["exe", "cmd", "bat"].contains(&suffix) || suffix.parse::<u8>().is_ok())
    {
        name = stem;
    }
    (folder, name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::programs::Effect;
    use crate::audit::shell::split_words;

    fn spellings(command: &str, fidelity: Fidelity) -> String {
        let program = look_up(&split_words(command), Vec::new()).unwrap();
        let chosen = program.spellings[1..]
            .iter()
            .filter(|one| one.fidelity == fidelity);
        Vec::from_iter(chosen.map(|one| one.text.as_str())).join(", ")
    }

    #[test]
    fn a_command_is_found_behind_paths_options_and_wrappers_but_not_in_mere_arguments() {
        for (command, expected) in [
            (".venv/bin/t.exe -q", "t -q"),
            ("A=1 t", "t"),
            ("git -C a --no-pager -c b push", "git push"),
            ("gh -R a/b pr -R c view", "gh pr -R c view, gh pr view"),
            ("timeout -k 5 1.5m env A=1 t", "env A=1 t, A=1 t, t"),
            ("sudo -u ci t x", "t x"),
            ("uv run --with a --frozen t x", "t x"),
            ("python -X dev -mt -q", "t -q"),
            ("command t -v", "t -v"),
            ("command -v t", ""),
            ("uv add t", ""),
            ("python a.py -m t", ""),
            ("python -m", ""),
            ("echo t", ""),
        ] {
            assert_eq!(
                spellings(command, Fidelity::Shortened),
                expected,
                "{command}"
            );
        }
    }

    #[test]
    fn an_alias_or_a_synonym_means_just_the_same() {
        for (command, expected) in [
            ("npm t -- a", "npm run test -- a"),
            ("pnpm lint", "pnpm run lint"),
            ("./mvnw test", "mvnw test, mvn test"),
            ("git push -uf a", "git push --set-upstream --force a"),
            ("npm publish", ""),
            ("pnpm publish", ""),
            ("/usr/bin/pip3 list", ""),
        ] {
            assert_eq!(
                spellings(command, Fidelity::Equivalent),
                expected,
                "{command}"
            );
        }
    }

    #[test]
    fn after_an_option_that_a_row_lacks_both_readings_are_guesses() {
        assert_eq!(spellings("sudo --new a b", Fidelity::Guessed), "a b, b");
        assert_eq!(
            spellings("git --new a b", Fidelity::Guessed),
            "git a b, git b"
        );
        let program = look_up(&split_words("sudo --new ls"), Vec::new()).unwrap();
        assert_eq!(program.effect, Effect::Unknown);
    }

    #[test]
    fn a_script_of_the_project_is_not_the_tool_whose_name_it_has() {
        let effect = |command| look_up(&split_words(command), Vec::new()).unwrap().effect;
        assert_eq!(
            ["/usr/bin/test a", ".venv/bin/mypy"].map(effect),
            [Effect::Known; 2]
        );
        let scripts = ["bin/test", "/p/test", "./scripts/mypy", "pdm run test"];
        assert_eq!(scripts.map(effect), [Effect::Unknown; 4]);
    }
}
