//! Where the CLI's own words end in an error, and words begin that may hold a secret.

use super::phrases;

/// Returns the CLI's opening words, if what follows them may hold a secret.
pub fn opening_before_secret(error: &str) -> Option<&str> {
    let ends = [
        end_before_hook(error),
        end_before_preamble(error),
        end_before_refused_key(error),
    ];
    let end = ends.into_iter().flatten().min()?;
    Some(error[..end].trim_end())
}

/// Returns the CLI's opening words in what it says of a hook. A text that names no hook may be the
/// hook's own from its first word.
pub fn opening_of_hook_error(error: &str) -> Option<&str> {
    end_before_hook(error)?;
    opening_before_secret(error)
}

/// The CLI names a hook before it gives the hook's command or output, in many wordings:
/// `Compaction blocked by PreCompact hook: [./guard.sh]: no`.
fn end_before_hook(error: &str) -> Option<usize> {
    let lowercase = error.to_ascii_lowercase();
    let mut mentions = lowercase.match_indices("hook").map(|(at, _)| at);
    let mention = mentions.find(|at| !error[..*at].ends_with(char::is_alphanumeric))?;
    let is_plain = |c: char| c.is_alphabetic() || c == ' ';
    Some(mention + error[mention..].find(|c| !is_plain(c))?)
}

/// A slash command's `!` preamble is quoted as in `Shell command failed for pattern "…": OUTPUT`.
fn end_before_preamble(error: &str) -> Option<usize> {
    error.find(" for pattern \"")
}

/// A gateway that refuses a key may repeat it: `API Error: 401 Unknown key …`.
fn end_before_refused_key(error: &str) -> Option<usize> {
    let status = phrases::api_status(error).filter(|status| matches!(status, 401 | 403))?;
    let digits = status.to_string();
    let end = error.find(&digits)? + digits.len();
    Some(end + usize::from(error[end..].starts_with(')')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_opening_ends_where_other_words_begin() {
        for (opening, rest) in [
            ("UserPromptSubmit operation blocked by hook", ":\n[a]: b"),
            ("WorktreeCreate hook failed", ": ./a: b"),
            ("Hook error", " (a): b"),
            ("Error: Bash command failed", " for pattern \"!a hook\": b"),
            ("Please run /login · API Error: 401", " {\"hook\":\"a\"}"),
            ("API Error: Request rejected (403)", " · a"),
        ] {
            let error = format!("{opening}{rest}");
            assert_eq!(opening_before_secret(&error), Some(opening));
        }
    }

    #[test]
    fn other_errors_are_whole() {
        for error in [
            "API Error: 529 Overloaded, for 401 ms",
            "API Error: 400 No such webhook: a",
            "Operation stopped by hook",
        ] {
            assert_eq!(opening_before_secret(error), None, "{error}");
        }
    }
}
