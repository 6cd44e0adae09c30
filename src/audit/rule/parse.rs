//! Parses an option's value into rules. A rule that is so spelt as to match nothing is bad usage.
//!
//! ```text
//! value        item, item, …          a newline is a comma too, as in a YAML block
//! item         alternative or alternative or …
//! alternative  tool tool …            where every word is one
//!              a bare command         otherwise
//! tool         Name | Name(pattern)
//! ```

use super::Rule;
use super::matcher::{Matcher, PatternKind};
use crate::claude::names::{is_mcp_name, split_rule};
use crate::claude::tools::{BASH, is_built_in};
use crate::common::list;
use crate::error::BadValue;

const OPERATORS: [char; 5] = ['|', '&', ';', '<', '>'];

/// The characters that come along when a rule is pasted from a settings file.
const JSON_MARKS: [char; 4] = ['[', ']', '"', '\''];

pub fn calls(text: &str) -> Result<Vec<Rule>, BadValue> {
    let mut rules = Vec::new();
    let items = list::filled_items(text)?.into_iter();
    for item in items.flat_map(|item| list::words(item, |c| c == '\n')) {
        let mut of_item = Vec::new();
        for alternative in list::alternatives(item) {
            join(&mut of_item, tools_or_command(alternative)?);
        }
        rules.extend(of_item);
    }
    Ok(rules)
}

/// Parses the rules of `--require-passing`, which can only name commands.
pub fn checks(text: &str) -> Result<Vec<Rule>, BadValue> {
    let mut rules = calls(text)?;
    for rule in &mut rules {
        // A lone word is also read as a tool that the filter does not know.
        let is_second_reading = |one: &Matcher| one.pattern.is_none() && !is_surely_tool(&one.tool);
        rule.alternatives.retain(|one| !is_second_reading(one));
        let is_command = |matcher: &Matcher| {
            matcher.pattern.as_ref().is_some_and(|pattern| {
                matches!(pattern.kind, PatternKind::Command(_)) && !pattern.text.starts_with('*')
            })
        };
        if rule.alternatives.is_empty() || !rule.alternatives.iter().all(is_command) {
            return Err(BadValue::NoCommand);
        }
    }
    Ok(rules)
}

/// Makes the first rule after an `or` an alternative to the last one before it.
fn join(rules: &mut Vec<Rule>, after_or: Vec<Rule>) {
    let mut after_or = after_or.into_iter();
    if let Some(last) = rules.last_mut()
        && let Some(first) = after_or.next()
    {
        last.text += &format!(" or {}", first.text);
        last.alternatives.extend(first.alternatives);
    }
    rules.extend(after_or);
}

fn tools_or_command(text: &str) -> Result<Vec<Rule>, BadValue> {
    if list::unclosed_parentheses(text) > 0 {
        return Err(bad_rule("a parenthesis is not closed", &format!("{text})")));
    }
    let words = list::words(text, char::is_whitespace);
    let rule = |text: &str, alternatives| Rule {
        text: text.into(),
        alternatives,
    };
    match words[..] {
        [] => Err(BadValue::Empty),
        [word] if is_name(word) && !is_surely_tool(word) => {
            let readings = vec![command(word, &words)?, Matcher::of_tool(word)];
            Ok(vec![rule(word, readings)])
        }
        _ if words.iter().all(|word| is_tool(word)) => {
            let of_tool = |word| Ok(rule(word, vec![tool(word, text)?]));
            words.into_iter().map(of_tool).collect()
        }
        _ => Ok(vec![rule(text, vec![command(text, &words)?])]),
    }
}

/// Whether `word` could be a tool's name.
fn is_name(word: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || "_-.:*".contains(c);
    !word.is_empty() && word.chars().all(is_in_name)
}

/// Whether `word` is taken for a tool and never for a program.
fn is_surely_tool(word: &str) -> bool {
    let is_wildcard = word == "*" || (word.starts_with(char::is_uppercase) && word.contains('*'));
    is_built_in(word) || is_mcp_name(word) || is_wildcard
}

fn is_tool(word: &str) -> bool {
    let is_named = is_surely_tool(word) || word.starts_with(char::is_uppercase);
    word.contains(['(', ')']) || (is_name(word) && is_named)
}

/// Parses `word`, which is one of the list `text`, as a tool's name.
fn tool(word: &str, text: &str) -> Result<Matcher, BadValue> {
    match split_rule(word) {
        (tool, Some("")) => Err(bad_rule("its parentheses are empty", tool)),
        (tool, Some(pattern)) if is_name(tool) && list::words(word, |c| c == '|').len() == 1 => {
            Matcher::with_pattern(tool, pattern)
        }
        (tool, None) if is_name(tool) => Ok(Matcher::of_tool(tool)),
        _ => {
            let joined = text.trim_matches(JSON_MARKS).replace(" (", "(");
            let likely = list::words(&joined, |c| OPERATORS.contains(&c)).join(",");
            let likely = if likely == text {
                "Tool(pattern)"
            } else {
                &likely
            };
            Err(bad_rule("it is neither a tool nor a command", likely))
        }
    }
}

fn command(text: &str, words: &[&str]) -> Result<Matcher, BadValue> {
    let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let is_capitalised_tool = first.starts_with(char::is_uppercase) && is_built_in(first);
    let is_dot_file = first.starts_with('.') && first != "." && !first.contains('/');
    if text.contains(OPERATORS) {
        let parts = list::words(text, |c| OPERATORS.contains(&c));
        let likely = if parts.iter().all(|part| is_tool(part)) {
            parts.join(",")
        } else {
            parts[0].into()
        };
        let problem = "a command is found anywhere in a line, so it takes no | & ; < or >";
        return Err(bad_rule(problem, &likely));
    }
    if let Some(position) = words.iter().position(|word| is_rule_with_pattern(word)) {
        let parts = [
            &words[..position],
            &words[position..=position],
            &words[position + 1..],
        ];
        let parts = parts.iter().filter(|part| !part.is_empty());
        let likely = Vec::from_iter(parts.map(|part| part.join(" "))).join(",");
        return Err(bad_rule("a comma must stand between two rules", &likely));
    }
    if is_capitalised_tool || is_mcp_name(first) {
        let any_words = if first == BASH && !rest.ends_with('*') {
            " *"
        } else {
            ""
        };
        let likely = format!("{first}({}{any_words})", rest.trim());
        return Err(bad_rule("a tool's pattern goes in parentheses", &likely));
    }
    if first.contains(['"', '\'']) || first.starts_with('[') {
        let likely = text.replace(JSON_MARKS, "");
        return Err(bad_rule(
            "quotes and brackets are no part of a rule",
            &likely,
        ));
    }
    if first.contains(['*', '[']) || first.ends_with('/') || is_dot_file {
        let likely = format!("Edit({text})', 'Read({text})' or 'Bash({text})");
        return Err(bad_rule("no program has such a name", &likely));
    }
    Ok(Matcher::of_command(text))
}

fn is_rule_with_pattern(word: &str) -> bool {
    let (tool, pattern) = split_rule(word);
    pattern.is_some() && tool.starts_with(char::is_uppercase) && is_built_in(tool)
}

fn bad_rule(problem: &'static str, likely: &str) -> BadValue {
    BadValue::Rule {
        problem,
        likely: likely.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(value: &str) -> Vec<String> {
        let rules = calls(value).unwrap();
        rules.into_iter().map(|rule| rule.text).collect()
    }

    #[test]
    fn an_item_is_a_list_of_tools_or_one_command() {
        assert_eq!(
            texts("write Bash(git *, x) mcp__a Own Web*"),
            ["write", "Bash(git *, x)", "mcp__a", "Own", "Web*"]
        );
        assert_eq!(
            texts("git push, Rscript a.R\nread x\n.venv/bin/t"),
            ["git push", "Rscript a.R", "read x", ".venv/bin/t"]
        );
    }

    #[test]
    fn or_joins_its_neighbours_outside_quotes_and_parentheses() {
        assert_eq!(texts("Write Read OR git log"), ["Write", "Read or git log"]);
        let alternatives = |value| calls(value).unwrap()[0].alternatives.len();
        assert_eq!(["t -k 'a or b'", "Bash(a or b)"].map(alternatives), [1, 1]);
    }

    #[test]
    fn what_could_match_nothing_is_bad_usage_with_the_likely_spelling() {
        for (value, spelling) in [
            ("Bash(git push *", "Bash(git push *)"),
            ("Bash( )", "Bash"),
            ("Bash (ls)", "Bash(ls)"),
            ("Bash(a)b", "Tool(pattern)"),
            ("Bash(a)|Bash(b)", "Bash(a),Bash(b)"),
            ("Write|Edit", "Write,Edit"),
            ("a | b", "a"),
            ("Bash git push", "Bash(git push *)"),
            ("git push Edit(a)", "git push,Edit(a)"),
            ("[\"git push\"]", "git push"),
            ("\"Bash(a)\"", "Bash(a)"),
            ("tests/**", "Edit(tests/**)"),
            ("Tests/", "Edit(Tests/)"),
            (".env", "Read(.env)"),
        ] {
            let message = calls(value).err().expect(value).to_string();
            assert!(message.contains(&format!("'{spelling}'")), "{message}");
        }
        for value in ["git push or", "|", "Edit(*.{a)", "Edit(!)"] {
            assert!(calls(value).is_err(), "{value}");
        }
    }

    #[test]
    fn a_check_is_a_command() {
        for value in ["pytest", "Rscript", "Bash(make *)", "npm test or yarn test"] {
            assert_eq!(checks(value).unwrap().len(), 1, "{value}");
        }
        for value in [
            "Write",
            "Bash",
            "Bash(*t*)",
            "*",
            "mcp__ci",
            "t or Read",
            "My Own",
        ] {
            assert!(matches!(checks(value), Err(BadValue::NoCommand)), "{value}");
        }
    }
}
