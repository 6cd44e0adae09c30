//! Which of a test runner's words choose its work.

use super::Form;
use super::arguments::letters;
use super::words::*;

/// Whether it has an option with which it does no work, and which is not among those `named`.
pub fn runs_nothing(form: &Form, named: &[String]) -> bool {
    let is_named = |option: &str| {
        let mut parts = named.iter().flat_map(|word| word.split(['*', '=']));
        parts.any(|part| part == option)
    };
    let is_unasked = |table: &[&str], word: &String| {
        let option = word.split('=').next().unwrap_or_default();
        table.contains(&option) && !is_named(option)
    };
    let mut own_words = form.words.iter().take_while(|word| *word != "--");
    form.words.iter().any(|word| is_unasked(NO_RUN, word))
        || (form.words.last()).is_some_and(|word| is_unasked(NO_RUN_IF_LAST, word))
        || (form.is_any(V_IS_VERSION) && own_words.any(|word| is_unasked(&["-v"], word)))
}

/// With it, the runner does more than without.
pub fn is_widening(word: &str) -> bool {
    WIDENING.contains(&word)
}

/// Leaves out the words that cannot make a runner skip any of its work.
pub fn without_neutral<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let mut others = Vec::new();
    let mut words = words.iter().copied().peekable();
    while let Some(word) = words.next() {
        if NEUTRAL_WITH_VALUE.contains(&word) {
            words.next_if(|value| !value.starts_with('-'));
            continue;
        }
        if matches!(word, "-n" | "-j") && words.next_if(|next| is_workers(next)).is_some() {
            continue;
        }
        if !is_neutral(word) {
            others.push(word);
        }
    }
    others
}

fn is_neutral(word: &str) -> bool {
    if NEUTRAL.contains(&word) || is_widening(word) {
        return true;
    }
    if let Some((option, _)) = word.split_once('=') {
        return NEUTRAL_WITH_VALUE.contains(&option) || NEUTRAL_WITH_JOINED_VALUE.contains(&option);
    }
    let letters = letters(word);
    match letters.split_at_checked(1) {
        Some(("r", kinds)) => !kinds.is_empty() && kinds.chars().all(char::is_alphabetic),
        Some(("n" | "j", workers)) => is_workers(workers),
        Some(_) => letters.chars().all(|letter| "vqsx".contains(letter)),
        None => false,
    }
}

fn is_workers(word: &str) -> bool {
    word == "auto" || word.parse::<u32>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_that_may_choose_tests_are_left() {
        for (words, left) in [
            ("-xvv -rfE -n 4 -nauto -j8 --workspace -- .", ""),
            ("--tb short --tb=line --cov=a -count=1", ""),
            ("--cov a -k b", "a -k b"),
            (
                "-n test -r -count=0 -run=A -vk",
                "-n test -r -count=0 -run=A -vk",
            ),
            ("--timeout --lf", "--lf"),
        ] {
            let words = Vec::from_iter(words.split(' '));
            assert_eq!(without_neutral(&words).join(" "), left);
        }
    }
}
