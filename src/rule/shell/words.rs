//! A shell word as its command gets it, short of expanding anything.

pub fn unquote(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut open_quote = None;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match (open_quote, c) {
            (None, '\'' | '"') => open_quote = Some(c),
            (Some(quote), _) if c == quote => open_quote = None,
            (None, '\\') => plain.extend(chars.next()),
            (Some('"'), '\\') => {
                let escaped = chars.next_if(|next| "$`\"\\".contains(*next));
                plain.push(escaped.unwrap_or(c));
            }
            _ => plain.push(c),
        }
    }
    plain
}

pub fn is_option(word: &str) -> bool {
    word.starts_with('-')
}

/// Whether `word` is a group of one-letter options, such as `-euo`, that has this `letter`.
pub fn has_letter(word: &str, letter: char) -> bool {
    is_option(word) && !word.starts_with("--") && word.contains(letter)
}

pub fn file_name(program: &str) -> &str {
    program.rsplit('/').next().unwrap_or(program)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_escapes_come_off_as_in_a_shell() {
        assert_eq!(unquote(r#"g"i"t\ 'pu'sh"#), "git push");
        assert_eq!(unquote(r#"'a\"b' "c\"'\d""#), r#"a\"b c"'\d"#);
    }
}
