//! A command's words as its program gets them, short of expanding anything.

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

pub fn is_option(word: &str) -> bool {
    word.starts_with('-') && word != "-"
}

/// The `euo` of `-euo`. Empty for any word that is no group of one-letter options.
pub fn letters(word: &str) -> &str {
    match word.strip_prefix('-') {
        Some(letters) if !letters.starts_with('-') => letters,
        _ => "",
    }
}

pub fn file_name(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    path.rsplit('/').next().unwrap_or(path)
}

#[derive(Default)]
pub struct Arguments<'a> {
    /// Each by itself, as `-e` or `--expression`, with its value.
    pub options: Vec<(String, &'a str)>,
    pub operands: Vec<&'a str>,
}

impl<'a> Arguments<'a> {
    /// An option of those `with_value` that ends in `=` has one only in its own word, as `-i.bak`.
    pub fn split(words: &'a [String], with_value: &[&str]) -> Self {
        let mut arguments = Self::default();
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if word == "--" {
                arguments.operands.extend(words.by_ref());
            } else if word.starts_with("--") {
                let (name, value) = match word.split_once('=') {
                    Some(both) => both,
                    None if with_value.contains(&word) => (word, words.next().unwrap_or_default()),
                    None => (word, ""),
                };
                arguments.options.push((name.into(), value));
            } else if is_option(word) {
                arguments.add_letters(letters(word), with_value, &mut words);
            } else {
                arguments.operands.push(word);
            }
        }
        arguments
    }

    fn add_letters(
        &mut self,
        letters: &'a str,
        with_value: &[&str],
        later_words: &mut impl Iterator<Item = &'a str>,
    ) {
        for (at, letter) in letters.char_indices() {
            let name = format!("-{letter}");
            let rest = &letters[at + letter.len_utf8()..];
            let entry = with_value.iter().find(|entry| entry.starts_with(&name));
            let value = match entry {
                None => "",
                Some(entry) if rest.is_empty() && !entry.ends_with('=') => {
                    later_words.next().unwrap_or_default()
                }
                Some(_) => rest,
            };
            self.options.push((name, value));
            if entry.is_some() {
                return;
            }
        }
    }

    /// That of the first option with one of these `names`.
    pub fn value(&self, names: &[&str]) -> Option<&'a str> {
        let mut options = self.options.iter();
        let found = options.find(|(name, _)| names.contains(&name.as_str()));
        found.map(|(_, value)| *value)
    }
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
    fn an_options_value_is_no_operand() {
        let words = split_words("-ne a -i.e -i b --file c --file=d -ex -- -f");
        let arguments = Arguments::split(&words, &["-e", "-i=", "--file"]);
        assert_eq!(arguments.operands, ["b", "-f"]);
        let values = ["-n", "-e", "-i", "--file", "-x"].map(|name| arguments.value(&[name]));
        assert_eq!(values, [Some(""), Some("a"), Some(".e"), Some("c"), None]);
    }
}
