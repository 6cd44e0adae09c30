//! The answer of a run.

use crate::claude::SharedText;
use crate::claude::turn_end::TurnEnd;
use crate::run::Facts;

/// What `result` answers: its structured output, or else the whole reply of which it has a part.
pub fn answer(result: &TurnEnd, facts: &Facts) -> SharedText {
    if let Some(output) = &result.structured_output {
        return output.clone();
    }
    if result.has_text
        && let Some(reply) = facts.replies.closing()
        && is_proper_part(&result.text, &reply)
    {
        return reply;
    }
    result.text.clone()
}

/// The CLI trims a reply and puts blank lines between its blocks, so white space is left aside.
fn is_proper_part(part: &str, whole: &str) -> bool {
    // The usual case, and a large answer is not copied for it.
    if part == whole {
        return false;
    }
    let part: String = part.split_whitespace().collect();
    let whole: String = whole.split_whitespace().collect();
    part.len() < whole.len() && whole.contains(&part)
}

#[cfg(test)]
mod tests {
    use super::is_proper_part;

    #[test]
    fn a_proper_part_lacks_more_than_white_space() {
        assert!(is_proper_part("b\n\nc", "a b c"));
        assert!(is_proper_part("", "a"));
        assert!(!is_proper_part("a\n\nb", " a b "));
        assert!(!is_proper_part("d", "a b c"));
    }
}
