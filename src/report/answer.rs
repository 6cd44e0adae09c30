//! The answer of a run: the model's last words, after any longer text whose place they took.

use std::sync::Arc;

use crate::claude::SharedText;
use crate::common::json::first_value;
use crate::run::{ClosedTurn, Facts};

/// The shortest earlier reply that can have been meant as the answer. A shorter one is only a
/// remark.
const MIN_DISPLACED_CHARS: usize = 200;

#[derive(Debug, PartialEq)]
pub struct Answer {
    pub text: SharedText,
    /// A much longer text that came before the last words. A Stop hook or a background task makes
    /// the model speak again, and the result then holds only the later words.
    pub displaced: Option<SharedText>,
    /// The answer starts with the displaced text.
    pub holds_displaced: bool,
}

impl Answer {
    pub fn of(last: &ClosedTurn, facts: &Facts) -> Self {
        let last_words = last.last_words();
        let mut answer = Self {
            text: last_words.clone(),
            displaced: None,
            holds_displaced: false,
        };
        if facts.results.structured_output.is_some() {
            return answer;
        }
        let earlier = [
            &facts.replies.displaced,
            &facts.results.before_follow_ups.successes,
        ];
        let settled = displaced_by(last_words, earlier.map(|texts| &texts.settled));
        let waiting = displaced_by(last_words, earlier.map(|texts| &texts.waiting));
        // Length cannot prove which text was meant, so neither is dropped.
        if let Some(text) = &settled
            && !must_stand_alone(last_words)
            && !may_hide_waiting(facts)
        {
            answer.text = Arc::new(format!("{}\n\n{last_words}", text.trim_end()));
            answer.holds_displaced = true;
        }
        answer.displaced = settled.or(waiting);
        answer
    }
}

/// Returns the longest of the `texts`, if beside it the `last_words` look like a mere remark.
fn displaced_by(last_words: &str, texts: [&Option<SharedText>; 2]) -> Option<SharedText> {
    let chars = |text: &str| text.chars().count();
    let longest = texts.into_iter().flatten().max_by_key(|text| chars(text))?;
    let length = chars(longest);
    (length >= MIN_DISPLACED_CHARS && length > 2 * chars(last_words)).then(|| longest.clone())
}

/// Whether the last words are blank, or are JSON that a script will parse.
fn must_stand_alone(last_words: &str) -> bool {
    let text = last_words.trim();
    let is_json = first_value(text).is_some_and(|value| value.as_str() == text);
    text.is_empty() || (is_json && text.starts_with(['{', '[']))
}

/// Whether a subagent ran in the background, and no task event shows when.
fn may_hide_waiting(facts: &Facts) -> bool {
    !facts.tasks.saw_start_event && facts.results.subagent_stats.any_in_background
}
