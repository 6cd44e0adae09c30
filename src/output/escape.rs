//! Keeps text from the stream from acting as anything but text.
//!
//! The escapes are JSON's, so escaped JSON still holds the same value.

/// GitHub Actions, Azure Pipelines and TeamCity obey a command that starts with one of these and a
/// `[`, anywhere in a line.
const CI_COMMANDS: [&str; 3] = ["##", "##vso", "##teamcity"];

/// Escapes `text` so that it is safe within one line of a terminal or a CI log.
pub fn for_line(text: &str) -> String {
    // Some viewers end a line at U+2028 and U+2029; the rest reorder the text around them.
    let is_layout = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let opens_command =
        |c, before: &str| c == '[' && CI_COMMANDS.iter().any(|start| before.ends_with(start));
    escape(text, |c, before| {
        c.is_control() || is_layout(c) || opens_command(c, before)
    })
}

/// Escapes `text` so that it is safe on a terminal, and keeps its lines and tabs.
pub fn for_terminal(text: &str) -> String {
    escape(text, |c, _| c.is_control() && c != '\n' && c != '\t')
}

/// Escapes each character for which `is_unsafe` holds. That is given the character, and all the
/// output before it.
fn escape(text: &str, is_unsafe: impl Fn(char, &str) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if !is_unsafe(c, &escaped) {
            escaped.push(c);
        } else if c == '\n' {
            escaped += r"\n";
        } else {
            escaped += &format!(r"\u{:04x}", u32::from(c));
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_cannot_be_ended_driven_or_reordered() {
        assert_eq!(
            for_line("a\nb\r\x1b\u{9b}\u{2028}\u{202e}é"),
            r"a\nb\u000d\u001b\u009b\u2028\u202eé"
        );
    }

    #[test]
    fn a_bracket_is_escaped_only_where_it_opens_a_ci_command() {
        assert_eq!(
            for_line("###[a] ##vso[b] #[c] vso[d]"),
            r"###\u005ba] ##vso\u005bb] #[c] vso[d]"
        );
    }

    #[test]
    fn a_terminal_keeps_lines_and_tabs() {
        assert_eq!(for_terminal("a\n\t##[b]\x07"), "a\n\t##[b]\\u0007");
    }
}
