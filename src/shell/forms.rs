//! The ways to name one command: `CI=1 uv run .venv/bin/pytest -q` is also `pytest -q`.

use std::collections::BTreeMap;

use super::Unread;
use super::arguments::{file_name, is_option, letters};
use super::words::*;

/// Each form copies the words, so a command with more wrappers than this is left unread.
const MOST_STARTS: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Form {
    /// Never empty.
    pub words: Vec<String>,
    /// The words, joined by spaces.
    pub text: String,
    /// Its first word may be an option's value, or a script that only shares a program's name.
    pub is_doubtful: bool,
    /// It gets more operands, and may not run at all.
    pub is_behind_xargs: bool,
    /// Where `git -C` has it work.
    pub folder: Option<String>,
}

impl Form {
    /// Whether it starts with these words, such as `git push`.
    pub fn is(&self, program: &str) -> bool {
        let mut own = self.words.iter();
        self.text.starts_with(program)
            && (program.split(' ')).all(|word| own.next().is_some_and(|own| own == word))
    }

    pub fn is_any(&self, programs: &[&str]) -> bool {
        programs.iter().any(|program| self.is(program))
    }

    fn with_words(&self, program: &str, arguments: &[String]) -> Self {
        let words = [&[program.into()], arguments].concat();
        Self {
            text: words.join(" "),
            words,
            folder: None,
            ..*self
        }
    }
}

pub fn forms(assignments: &[String], words: &[String]) -> Result<Vec<Form>, Unread> {
    let mut forms = Vec::new();
    // By its place among the words, what is known of each command that may start there.
    let mut starts = BTreeMap::from([(0, Form::default())]);
    for _ in 0..=MOST_STARTS {
        let Some((start, mut known)) = starts.pop_first() else {
            if let (Some((first, others)), [_, ..]) = (assignments.split_first(), words) {
                // For a rule that names them, such as `HUSKY=0 git commit`.
                forms.push(Form::default().with_words(first, &[others, words].concat()));
            }
            return Ok(forms);
        };
        let Some((program, arguments)) = words[start..].split_first() else {
            continue;
        };
        let name = file_name(program);
        if name != program {
            forms.push(known.with_words(program, arguments));
            let folder = file_name(program.trim_end_matches(name));
            known.is_doubtful |= !PROGRAM_FOLDERS.contains(&folder);
        }
        let form = known.with_words(name, arguments);
        let respelt = respelt(&form, name, arguments);
        forms.push(form);
        forms.extend(respelt);
        for (place, may_be_value) in wrapped(name, arguments) {
            starts.entry(start + 1 + place).or_insert(Form {
                is_doubtful: known.is_doubtful || may_be_value,
                is_behind_xargs: known.is_behind_xargs || name == "xargs",
                ..Form::default()
            });
        }
    }
    Err(Unread)
}

/// The same command without git's own options, with or without `run`, or from `python -mNAME`.
fn respelt(form: &Form, program: &str, arguments: &[String]) -> Option<Form> {
    if program == "git" {
        let own @ 1.. = own_options(arguments, GIT_OPTIONS_WITH_VALUE) else {
            return None;
        };
        let folder = arguments[..own].windows(2).find(|pair| pair[0] == "-C");
        return Some(Form {
            folder: folder.map(|pair| pair[1].clone()),
            ..form.with_words(program, &arguments[own..])
        });
    }
    if RUN_IS_OPTIONAL.contains(&program) {
        let mut arguments = arguments.to_vec();
        let place = own_options(&arguments, &[]);
        if arguments.get(place).is_some_and(|word| word == "run") {
            arguments.remove(place);
        } else {
            arguments.insert(0, "run".into());
        }
        return Some(form.with_words(program, &arguments));
    }
    if is_python(program) {
        let own = &arguments[..own_options(arguments, PYTHON_OPTIONS_WITH_VALUE)];
        let is_module = |word: &String| word.starts_with("-m") && word != "-m";
        let place = own.iter().position(is_module)?;
        return Some(form.with_words(&own[place][2..], &arguments[place + 1..]));
    }
    None
}

/// The places among its `arguments` where a command that `program` runs may start, each with
/// whether a long option's value may stand there instead.
fn wrapped(program: &str, arguments: &[String]) -> Vec<(usize, bool)> {
    if is_python(program) {
        // Behind a script's name, `-m` is the script's.
        let own = &arguments[..own_options(arguments, PYTHON_OPTIONS_WITH_VALUE)];
        let option = own.iter().position(|word| letters(word).ends_with('m'));
        return Vec::from_iter(option.map(|place| (place + 1, false)));
    }
    if program == "command" && only_looks_up(arguments) {
        return Vec::new();
    }
    for wrapper in WRAPPERS {
        match wrapper.split_once(' ') {
            None if *wrapper == program => return operands(arguments, 0),
            Some((runner, verb)) if runner == program => {
                let mut places = operands(arguments, 0).into_iter();
                if let Some((place, _)) = places.find(|(place, _)| arguments[*place] == verb) {
                    return operands(arguments, place + 1);
                }
            }
            _ => {}
        }
    }
    Vec::new()
}

/// The words that may be the first past options, numbers and assignments. After an option that is
/// not known, a word may be its value or the command.
fn operands(arguments: &[String], from: usize) -> Vec<(usize, bool)> {
    let mut places = Vec::new();
    let mut option = None;
    for (place, word) in arguments.iter().enumerate().skip(from) {
        let before = option.take();
        if is_option(word) {
            if !word.contains('=') && !WRAPPER_OPTIONS_ALONE.contains(&word.as_str()) {
                option = Some(word.as_str());
            }
            continue;
        }
        let is_value = before.is_some_and(|option| WRAPPER_OPTIONS_WITH_VALUE.contains(&option));
        if is_value || is_number(word) || word.contains('=') {
            continue;
        }
        places.push((place, before.is_some_and(|option| option.starts_with("--"))));
        if before.is_none() {
            break;
        }
    }
    places
}

/// With any unit of time, as in `1.5m`.
fn is_number(word: &str) -> bool {
    let number = word.strip_suffix(['s', 'm', 'h', 'd']).unwrap_or(word);
    !number.is_empty() && number.chars().all(is_digit_or_dot)
}

fn is_digit_or_dot(c: char) -> bool {
    c.is_ascii_digit() || c == '.'
}

fn only_looks_up(arguments: &[String]) -> bool {
    let mut options = arguments.iter().take_while(|word| is_option(word));
    options.any(|word| letters(word).contains(['v', 'V']))
}

/// `python` for `python3.12`.
pub fn without_version(program: &str) -> &str {
    program.trim_end_matches(is_digit_or_dot)
}

fn is_python(program: &str) -> bool {
    without_version(program) == "python"
}

/// How many of the first `arguments` are options and their values.
fn own_options(arguments: &[String], with_value: &[&str]) -> usize {
    let mut count = 0;
    while let Some(option) = arguments.get(count).filter(|word| is_option(word)) {
        count += 1 + usize::from(with_value.contains(&option.as_str()));
    }
    count.min(arguments.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::split_words;

    #[test]
    fn a_command_is_found_behind_paths_options_and_wrappers_but_not_in_mere_arguments() {
        for (command, expected) in [
            (".venv/bin/t -q", "t -q"),
            ("git -C a --no-pager -c b push -f", "git push -f"),
            ("git -C", "git"),
            ("npm test", "npm run test"),
            ("yarn -s run test", "yarn -s test"),
            ("timeout -k 5 1.5m env A=1 t", "env A=1 t, t"),
            ("sudo -u ci t x", "ci t x, t x"),
            ("uv -q run --python=3 t x", "t x"),
            ("uv run --with a --frozen t x", "t x"),
            ("python3.12 -X dev -m t", "t"),
            ("python -mt -q", "t -q"),
            ("command t -v", "t -v"),
            ("command -v t", ""),
            ("uv add t", ""),
            ("uv pip run t", ""),
            ("python a.py -m t", ""),
            ("python -m", ""),
            ("echo t", ""),
        ] {
            let forms = forms(&[], &split_words(command)).unwrap();
            let texts = Vec::from_iter(forms.iter().map(|form| form.text.as_str()));
            assert_eq!((texts[0], &*texts[1..].join(", ")), (command, expected));
        }
    }
}
