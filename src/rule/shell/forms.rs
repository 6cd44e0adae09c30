//! The ways to name one command: `CI=1 uv run .venv/bin/pytest -q` is also `pytest -q`.

use std::collections::BTreeSet;

use super::words::{file_name, has_letter, is_option};

/// Programs that run the command which follows their own options.
const WRAPPERS: [&str; 13] = [
    "timeout", "time", "nice", "nohup", "stdbuf", "command", "exec", "env", "sudo", "xargs", "npx",
    "bunx", "uvx",
];

/// Those that take a word to say so.
const RUNNERS: [(&str, &str); 5] = [
    ("uv", "run"),
    ("poetry", "run"),
    ("pipenv", "run"),
    ("pnpm", "exec"),
    ("bundle", "exec"),
];

const GIT_OPTIONS_WITH_VALUE: [&str; 7] = [
    "-C",
    "-c",
    "--git-dir",
    "--work-tree",
    "--namespace",
    "--config-env",
    "--attr-source",
];

const PYTHON_OPTIONS_WITH_VALUE: [&str; 2] = ["-W", "-X"];

/// Each form copies the words, so a command with more wrappers than this is left unread.
const MOST_STARTS: usize = 32;

#[derive(Debug)]
pub struct Form {
    /// Never empty.
    pub words: Vec<String>,
    /// The words, joined by spaces.
    pub text: String,
}

impl Form {
    fn new(words: Vec<String>) -> Self {
        Self {
            text: words.join(" "),
            words,
        }
    }
}

/// None where there are too many.
pub fn forms(assignments: &[String], words: &[String]) -> Option<Vec<Form>> {
    let mut forms = Vec::new();
    if !assignments.is_empty() {
        // For a rule that names them, such as `HUSKY=0 git commit`.
        forms.push(Form::new([assignments, words].concat()));
    }
    let mut starts = BTreeSet::from([0]);
    for _ in 0..=MOST_STARTS {
        let Some(start) = starts.pop_first() else {
            return Some(forms);
        };
        let Some((program, arguments)) = words[start..].split_first() else {
            continue;
        };
        let name = file_name(program);
        let named = |arguments: &[String]| Form::new([&[name.into()], arguments].concat());
        if name != program {
            forms.push(Form::new(words[start..].to_vec()));
        }
        forms.push(named(arguments));
        if name == "git"
            && let own @ 1.. = own_options(arguments, &GIT_OPTIONS_WITH_VALUE)
        {
            forms.push(named(&arguments[own..]));
        }
        if is_python(name) {
            forms.extend(attached_module(arguments));
        }
        starts.extend(
            wrapped(name, arguments)
                .iter()
                .map(|place| start + 1 + place),
        );
    }
    None
}

/// The places among its `arguments` where a command that `program` runs may start.
fn wrapped(program: &str, arguments: &[String]) -> Vec<usize> {
    if is_python(program) {
        return Vec::from_iter(module(arguments));
    }
    if program == "command" && only_looks_up(arguments) {
        return Vec::new();
    }
    if WRAPPERS.contains(&program) {
        return operands(arguments, 0);
    }
    let Some((_, verb)) = RUNNERS.iter().find(|(runner, _)| *runner == program) else {
        return Vec::new();
    };
    let mut places = operands(arguments, 0).into_iter();
    match places.find(|place| arguments[*place] == *verb) {
        Some(place) => operands(arguments, place + 1),
        None => Vec::new(),
    }
}

/// The places of the words that may be the first past options, numbers and assignments. Which
/// options take a value is not known, so a word after one may be either.
fn operands(arguments: &[String], from: usize) -> Vec<usize> {
    let mut places = Vec::new();
    let mut may_be_value = false;
    for (place, word) in arguments.iter().enumerate().skip(from) {
        if is_option(word) {
            may_be_value = word != "--" && !word.contains('=');
            continue;
        }
        if !is_number(word) && !word.contains('=') {
            places.push(place);
            if !may_be_value {
                break;
            }
        }
        may_be_value = false;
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
    options.any(|word| has_letter(word, 'v') || has_letter(word, 'V'))
}

fn is_python(program: &str) -> bool {
    program.trim_end_matches(is_digit_or_dot) == "python"
}

/// The place of the word after `-m`. Behind a script's name, that option is the script's.
fn module(arguments: &[String]) -> Option<usize> {
    let own = &arguments[..own_options(arguments, &PYTHON_OPTIONS_WITH_VALUE)];
    let option = own
        .iter()
        .position(|word| has_letter(word, 'm') && word.ends_with('m'))?;
    Some(option + 1)
}

/// The command in `-mpytest -q`.
fn attached_module(arguments: &[String]) -> Option<Form> {
    let own = &arguments[..own_options(arguments, &PYTHON_OPTIONS_WITH_VALUE)];
    let place = own.iter().position(|word| word.starts_with("-m"))?;
    let module = own[place]
        .strip_prefix("-m")
        .filter(|module| !module.is_empty())?;
    Some(Form::new(
        [&[module.into()], &arguments[place + 1..]].concat(),
    ))
}

/// How many of the first `arguments` are options and their values.
fn own_options(arguments: &[String], with_value: &[&str]) -> usize {
    let mut count = 0;
    while let Some(option) = arguments.get(count).filter(|word| is_option(word)) {
        count += if with_value.contains(&option.as_str()) {
            2
        } else {
            1
        };
    }
    count.min(arguments.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The forms of `command` besides the one written.
    fn other_forms(command: &str) -> Vec<String> {
        let words = Vec::from_iter(command.split(' ').map(String::from));
        let forms = forms(&[], &words).unwrap();
        assert_eq!(forms[0].text, command);
        forms.into_iter().skip(1).map(|form| form.text).collect()
    }

    #[test]
    fn a_command_is_found_behind_a_path_and_gits_options() {
        assert_eq!(other_forms(".venv/bin/t -q"), ["t -q"]);
        assert_eq!(
            other_forms("git -C a --no-pager -c b push -f"),
            ["git push -f"]
        );
        assert_eq!(other_forms("git -C"), ["git"]);
    }

    #[test]
    fn and_behind_wrappers_with_their_options_numbers_and_assignments() {
        assert_eq!(
            other_forms("timeout -k 5 1.5m env A=1 t"),
            ["env A=1 t", "t"]
        );
        assert_eq!(other_forms("sudo -u ci t x"), ["ci t x", "t x"]);
        assert_eq!(other_forms("uv -q run --python=3 t x"), ["t x"]);
        assert_eq!(other_forms("python3.12 -X dev -m t"), ["t"]);
        assert_eq!(other_forms("python -mt -q"), ["t -q"]);
        assert_eq!(other_forms("command t -v"), ["t -v"]);
    }

    #[test]
    fn a_mere_argument_is_not() {
        for command in [
            "command -v t",
            "uv add t",
            "uv pip run t",
            "python a.py -m t",
            "python -m",
            "echo t",
            "sudo",
        ] {
            assert_eq!(other_forms(command), [""; 0], "{command}");
        }
    }
}
