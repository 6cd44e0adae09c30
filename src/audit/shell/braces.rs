//! A shell's brace expansion, which makes two words of `{src,tests}/a.py`.

const MAX_EXPANSIONS: usize = 64;

/// Expands the braces in `word`, or returns None if that would give too many words.
pub fn expand(word: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut unexpanded = vec![word.to_string()];
    while let Some(word) = unexpanded.pop() {
        match innermost_braces(&word) {
            Some((before, choices, after)) => {
                for choice in choices.rsplit(',').take(MAX_EXPANSIONS + 1) {
                    unexpanded.push(format!("{before}{choice}{after}"));
                }
            }
            None => words.push(word),
        }
        if words.len() + unexpanded.len() > MAX_EXPANSIONS {
            return None;
        }
    }
    Some(words)
}

/// Expands the braces in `word`. If that would give too many words it returns a variable, which may
/// stand for any.
pub fn expand_or_any(word: &str) -> Vec<String> {
    expand(word).unwrap_or_else(|| vec!["$any".into()])
}

fn innermost_braces(word: &str) -> Option<(&str, &str, &str)> {
    let (open, after) = word.split_once('}')?;
    let (before, choices) = open.rsplit_once('{')?;
    choices.contains(',').then_some((before, choices, after))
}
