//! What the CLI makes of the shell commands that it runs.

/// Where a line ends in one of these, the CLI takes an exit status of 1 for no error, even if the
/// command never ran.
pub fn is_forgiven(words: &[String]) -> bool {
    let word = |place: usize| words.get(place).map_or("", String::as_str);
    match word(0) {
        "grep" | "egrep" | "fgrep" | "rg" | "diff" | "test" | "[" | "find" => true,
        "git" => matches!(word(1), "diff" | "grep"),
        _ => false,
    }
}
