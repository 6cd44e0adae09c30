//! The subagent types that `--forbid` and `--require-subagent` name.
//!
//! A type may hold spaces, so only the run can tell `code reviewer` from `Explore fork`.

use super::list::{in_agent_rule, words};
use crate::claude::names::{FORK, NamePattern};
use crate::claude::setup::NameList;
use crate::common::list;
use crate::report::Figures;

/// Patterns for subagent types, each for one type or, with `*`, for many.
pub struct SubagentTypes<'a>(pub Vec<&'a str>);

impl<'a> SubagentTypes<'a> {
    pub fn resolve(given: &[&'a str], figures: &Figures) -> Self {
        let known = known_types(figures);
        let mut types = Self(Vec::new());
        for text in given {
            types.add(text, &known);
        }
        types
    }

    fn add(&mut self, text: &'a str, known: &[&str]) {
        // Quotes and brackets come along when a list is pasted from JSON or YAML.
        let bare = text.trim_matches([' ', '"', '\'', '[', ']']);
        let is_known = |pattern: &&str| known.iter().any(|name| is_match(pattern, name));
        let words = words(bare);
        if let Some(pattern) = [text, bare].into_iter().find(is_known) {
            self.0.push(pattern);
        } else if words.len() > 1 {
            for word in words {
                self.add(word, known);
            }
        } else if let Some(inner) = in_agent_rule(bare) {
            for item in list::items(inner) {
                self.add(item, known);
            }
        } else {
            self.0.push(bare);
        }
    }

    pub fn include(&self, subagent_type: &str) -> bool {
        self.0
            .iter()
            .any(|pattern| is_match(pattern, subagent_type))
    }
}

pub fn is_match(pattern: &str, subagent_type: &str) -> bool {
    NamePattern::new(pattern).matches(subagent_type)
}

/// Returns the subagent types that the run offers, and those that ran or were denied.
pub fn known_types(figures: &Figures) -> Vec<&str> {
    let mut known = vec![FORK];
    known.extend(figures.offered_subagents.iter().flat_map(NameList::names));
    let ran = figures.subagents.value().into_iter().flatten();
    known.extend(ran.map(|(name, _)| name.as_str()));
    let denied = figures.denied_calls();
    known.extend(denied.flat_map(|call| call.subagent_type.as_deref()));
    known
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve(text: &str) -> Vec<&str> {
        let mut types = SubagentTypes(Vec::new());
        types.add(text, &["code reviewer", "audit (strict)", "Explore"]);
        types.0
    }

    #[test]
    fn a_name_that_the_run_knows_stays_whole() {
        assert_eq!(resolve("Code Reviewer"), ["Code Reviewer"]);
        assert_eq!(resolve("Agent(code rev*)"), ["code rev*"]);
        assert_eq!(resolve("'audit (strict)'"), ["audit (strict)"]);
    }

    #[test]
    fn any_other_means_each_of_its_words() {
        for text in [
            "Explore fork",
            "Agent(Explore) Task(fork)",
            "Agent(Explore, fork)",
            "Explore|fork",
            r#"["Explore" "fork"]"#,
        ] {
            assert_eq!(resolve(text), ["Explore", "fork"], "{text}");
        }
        assert_eq!(resolve("Bash(rm *)"), ["Bash(rm *)"]);
    }
}
