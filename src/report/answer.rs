//! The answer of a run, and the longer text whose place it may have taken.

use crate::claude::SharedText;
use crate::claude::turn_result::TurnResult;
use crate::run::Facts;

/// The shortest earlier reply that can have been meant as the answer. A shorter one is only a
/// remark.
const MIN_DISPLACED_CHARS: usize = 200;

/// Returns the answer in `result`: its structured output, or else the whole reply of which it has a
/// part.
pub fn answer(result: &TurnResult, facts: &Facts) -> SharedText {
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

/// Finds an earlier reply that may have been meant as the answer. A Stop hook or a late subagent
/// makes the model speak again, and the result then holds only the later words.
///
/// Length cannot prove which was meant, so the two are never swapped.
pub fn displaced_answer(answer: &str, facts: &Facts) -> Option<SharedText> {
    if facts.results.structured_output.is_some() {
        return None;
    }
    let of_earlier_turn = &facts.results.before_follow_ups.longest_success;
    let of_this_turn = &facts.replies.longest_displaced;
    let longest = std::cmp::max_by_key(of_this_turn, of_earlier_turn, |text| text.chars);
    if longest.chars < MIN_DISPLACED_CHARS || longest.chars <= 2 * answer.chars().count() {
        return None;
    }
    longest.text.clone()
}

/// Whether `part` is in `whole` and is not all of it. White space is ignored, since the CLI trims a
/// reply and puts blank lines between its blocks.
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
