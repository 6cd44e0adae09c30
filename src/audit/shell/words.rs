//! A command's words as its program gets them, as far as that is known without running anything.

use std::borrow::Cow;

/// Splits at the white space that is not quoted, and takes the quotes off.
pub fn split_words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut open_quote = None;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if open_quote.is_none() && matches!(c, ' ' | '\t' | '\n') {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match (open_quote, c) {
            // `$` stands for the quote of `$'…'`, in which `\n` is a newline.
            (None, '$') if chars.next_if_eq(&'\'').is_some() => open_quote = Some('$'),
            (None, '\'' | '"') => open_quote = Some(c),
            (Some('\'' | '$'), '\'') | (Some('"'), '"') => open_quote = None,
            (None | Some('"'), '\\') if chars.next_if_eq(&'\n').is_some() => {}
            (None, '\\') => word.extend(chars.next()),
            (Some('"'), '\\') => {
                word.push(chars.next_if(|next| "$`\"\\".contains(*next)).unwrap_or(c));
            }
            (Some('$'), '\\') => match chars.next_if(|next| "nt'\"\\".contains(*next)) {
                Some('n') => word.push('\n'),
                Some('t') => word.push('\t'),
                escaped => word.push(escaped.unwrap_or(c)),
            },
            _ => word.push(c),
        }
    }
    words.extend(word);
    words
}

pub fn unquote(word: &str) -> String {
    split_words(word).join(" ")
}

/// The variables whose values are known, and what each stands for at the start of a path.
const KNOWN_VARIABLES: [(&str, &str); 9] = [
    ("$HOME", "~"),
    ("${HOME}", "~"),
    ("$PWD", "."),
    ("${PWD}", "."),
    ("$(pwd)", "."),
    ("`pwd`", "."),
    ("$TMPDIR", "/tmp"),
    ("${TMPDIR}", "/tmp"),
    ("${TMPDIR:-/tmp}", "/tmp"),
];

/// Replaces a leading variable whose value is known.
pub fn expand_known_variable(path: &str) -> Cow<'_, str> {
    for (variable, value) in KNOWN_VARIABLES {
        if let Some(rest) = path.strip_prefix(variable)
            && (rest.is_empty() || rest.starts_with('/'))
        {
            return format!("{value}{rest}").into();
        }
    }
    path.into()
}

/// Finds the first variable, substitution or `{}` in `word`.
pub fn find_expansion(word: &str) -> Option<usize> {
    let variable = word.find(['$', '`']);
    variable.into_iter().chain(word.find("{}")).min()
}

/// Puts a `*` in place of each variable, substitution and `{}` in `word`.
pub fn to_glob(mut word: &str) -> String {
    let mut glob = String::new();
    while let Some(start) = find_expansion(word) {
        glob += &word[..start];
        glob += "*";
        word = after_expansion(&word[start..]);
    }
    glob + word
}

/// Returns what follows the expansion that `text` starts with.
fn after_expansion(text: &str) -> &str {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let rest = &text[1..];
    // Substitutions may nest, so one is taken to reach as far as it can.
    let end = match (text.as_bytes()[0], rest.chars().next()) {
        (b'`', _) => rest.find('`'),
        (b'{', _) | (_, Some('{')) => rest.find('}'),
        (_, Some('(')) => rest.rfind(')'),
        (_, Some('$' | '!' | '?' | '#' | '@' | '*')) => Some(0),
        _ => return rest.trim_start_matches(is_in_name),
    };
    end.map_or("", |end| &rest[end + 1..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_escapes_come_off_as_in_a_shell() {
        assert_eq!(split_words(r#"g"i"t\ 'pu'sh  '' a"#), ["git push", "", "a"]);
        assert_eq!(unquote(r#"'a\"b' "c\"'\d""#), r#"a\"b c"'\d"#);
        assert_eq!(unquote(r"$'a\nb\'$'"), "a\nb'$");
    }

    #[test]
    fn whatever_is_expanded_may_be_any_text() {
        for (word, glob) in [
            ("a/$b_1.c", "a/*.c"),
            ("a_$$/${b:-c}d", "a_*/*d"),
            ("a/$(b $(c))/`d`/{}", "a/*/*/*"),
            ("a$", "a*"),
        ] {
            assert_eq!(to_glob(word), glob);
        }
    }
}
