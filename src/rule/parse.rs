//! An option's value to rules. One that could match nothing, by how it is spelt, is bad usage.

use super::matcher::Matcher;
use super::pattern::stem;
use super::{Rule, list, split};
use crate::claude::names::is_mcp_name;
use crate::claude::tools::{BASH, is_built_in};
use crate::error::BadValue;

/// They come along when a rule is pasted from a settings file.
const JSON_MARKS: [char; 4] = ['[', ']', '"', '\''];

/// Makes rules of the text between two `or`s.
type ReadAlternative = fn(&str) -> Result<Vec<Rule>, BadValue>;

/// For `--forbid-call` and `--require-call`.
pub fn calls(text: &str) -> Result<Vec<Rule>, BadValue> {
    all_rules(text, tools_or_command)
}

/// For `--allow-denied`. A mistake there can only fail a gate, and scripts rely on that.
pub fn exemptions(text: &str) -> Result<Vec<Rule>, BadValue> {
    let mut rules = Vec::new();
    for item in items(text)? {
        match (rules_of(item, tools_or_command), split(item)) {
            (Ok(parsed), _) => rules.extend(parsed),
            // The parenthesis that has no partner may be the command's own.
            (Err(BadValue::UnmatchedParenthesis), (tool, pattern @ Some(_))) => {
                rules.push(Rule::of(item, Matcher::new(tool, pattern)));
            }
            (Err(_), _) => {}
        }
    }
    Ok(rules)
}

/// For `--require-passing`.
pub fn checks(text: &str) -> Result<Vec<Rule>, BadValue> {
    all_rules(text, check)
}

fn all_rules(text: &str, read: ReadAlternative) -> Result<Vec<Rule>, BadValue> {
    let mut rules = Vec::new();
    for item in items(text)? {
        rules.extend(rules_of(item, read)?);
    }
    Ok(rules)
}

/// A list in a YAML block has a line for each item.
fn items(text: &str) -> Result<Vec<&str>, BadValue> {
    let items = list::filled_items(text)?;
    Ok(items.into_iter().flat_map(list::lines).collect())
}

fn rules_of(item: &str, read: ReadAlternative) -> Result<Vec<Rule>, BadValue> {
    let mut rules = Vec::new();
    for alternative in list::alternatives(item) {
        join(&mut rules, read(alternative)?);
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
    let words = words(text)?;
    if let [word] = words[..]
        && may_be_program(word)
    {
        let mut rule = command(text)?;
        rule.alternatives.push(Matcher::new(word, None));
        return Ok(vec![rule]);
    }
    if words.iter().all(|word| is_tool(word)) {
        return words.into_iter().map(tool).collect();
    }
    if words.iter().any(|word| is_rule_with_pattern(word)) {
        return Err(BadValue::ToolsAndCommand);
    }
    Ok(vec![command(text)?])
}

fn check(text: &str) -> Result<Vec<Rule>, BadValue> {
    let words = words(text)?;
    if let [word] = words[..]
        && may_be_program(word)
    {
        return Ok(vec![command(text)?]);
    }
    let rules = tools_or_command(text)?;
    let names_command = |matcher: &Matcher| {
        matcher.command().is_some()
            && !matcher
                .pattern_text()
                .is_some_and(|text| text.starts_with('*'))
    };
    if rules
        .iter()
        .flat_map(|rule| &rule.alternatives)
        .all(names_command)
    {
        Ok(rules)
    } else {
        Err(BadValue::NoCommand)
    }
}

fn words(text: &str) -> Result<Vec<&str>, BadValue> {
    if text.trim_matches(JSON_MARKS).is_empty() {
        return Err(BadValue::Empty);
    }
    if text.matches('(').count() > text.matches(')').count() {
        return Err(BadValue::UnmatchedParenthesis);
    }
    let words = list::words(text).into_iter();
    Ok(words.map(|word| word.trim_matches(JSON_MARKS)).collect())
}

fn may_be_program(word: &str) -> bool {
    !is_built_in(word) && !is_mcp_name(word) && word != "*" && !word.contains(['(', ')'])
}

fn is_tool(word: &str) -> bool {
    !may_be_program(word) || word.starts_with(char::is_uppercase)
}

fn is_rule_with_pattern(word: &str) -> bool {
    let (tool, pattern) = split(word);
    pattern.is_some() && tool.starts_with(char::is_uppercase) && is_built_in(tool)
}

fn tool(word: &str) -> Result<Rule, BadValue> {
    let (tool, pattern) = split(word);
    if tool.contains(['(', ')']) {
        return Err(BadValue::UnmatchedParenthesis);
    }
    if tool.is_empty() || pattern.is_some_and(|pattern| pattern.trim().is_empty()) {
        return Err(BadValue::Empty);
    }
    Ok(Rule::of(word, Matcher::new(tool, pattern)))
}

fn command(text: &str) -> Result<Rule, BadValue> {
    let bare = match text
        .trim_matches(['[', ']'])
        .strip_prefix('"')
        .and_then(|open| open.strip_suffix('"'))
    {
        Some(pasted) if !pasted.contains('"') => pasted,
        _ => text,
    };
    if bare.starts_with('*') {
        return Err(BadValue::Mention);
    }
    if bare.contains(['|', '&', ';', '<', '>']) {
        return Err(BadValue::ShellOperator);
    }
    let pattern = match stem(bare) {
        Some(_) => bare.into(),
        None => format!("{bare} *"),
    };
    Ok(Rule::of(bare, Matcher::new(BASH, Some(&pattern))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(value: &str) -> Vec<String> {
        calls(value)
            .unwrap()
            .into_iter()
            .map(|rule| rule.text)
            .collect()
    }

    #[test]
    fn an_item_is_a_list_of_tools_or_one_command() {
        assert_eq!(
            texts("write Bash (git *)|mcp__a Own"),
            ["write", "Bash (git *)", "mcp__a", "Own"]
        );
        assert_eq!(
            texts("git push, Rscript a.R\nread x\n"),
            ["git push", "Rscript a.R", "read x"]
        );
        assert_eq!(
            texts(r#"["Bash(a, b)", "Edit", "git push"]"#),
            ["Bash(a, b)", "Edit", "git push"]
        );
    }

    #[test]
    fn or_joins_its_neighbours_outside_quotes_and_parentheses() {
        assert_eq!(texts("Write Read OR git log"), ["Write", "Read or git log"]);
        let alternatives = |value| calls(value).unwrap()[0].alternatives.len();
        assert_eq!(["t -k 'a or b'", "Bash(a or b)"].map(alternatives), [1, 1]);
    }

    #[test]
    fn what_could_match_nothing_is_bad_usage_or_exempts_nothing() {
        for value in [
            "Bash(git push *",
            "Bash()",
            "Bash(a)b",
            "(a)",
            "*pytest*",
            "a | b",
            "a>b",
            "git push Edit(a)",
            "git push or",
        ] {
            assert!(calls(value).is_err(), "{value}");
            assert!(exemptions(value).unwrap().is_empty(), "{value}");
        }
        assert!(calls("Bash(grep f( *)").is_err());
        assert_eq!(exemptions("Bash(grep f( *)").unwrap().len(), 1);
    }

    #[test]
    fn a_check_is_a_command() {
        for value in ["pytest", "Rscript", "Bash(make *)", "npm test or yarn test"] {
            assert_eq!(checks(value).unwrap().len(), 1, "{value}");
        }
        for value in ["Write", "Bash", "Bash(*t*)", "*", "mcp__ci", "t or Read"] {
            assert!(matches!(checks(value), Err(BadValue::NoCommand)), "{value}");
        }
    }
}
