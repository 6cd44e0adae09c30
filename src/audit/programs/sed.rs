//! Whether a script for `sed` only prints. It can also write files and run commands.

use std::iter::Peekable;
use std::str::Chars;

/// Whether a `sed` script can only print. Any `sed` command that is not known here makes it unsafe.
pub fn only_prints(script: &str) -> bool {
    let mut chars = script.chars().peekable();
    while let Some(c) = chars.next() {
        let is_safe = match c {
            // Addresses, and commands that take no text.
            _ if c.is_ascii_digit() || c.is_whitespace() => true,
            _ if "$,~+!IM{};=dDFgGhHlnNpPqQxz".contains(c) => true,
            '/' => skip_past(&mut chars, '/'),
            '\\' => chars.next().is_some_and(|end| skip_past(&mut chars, end)),
            // Text, a comment, or a file that is only read.
            'a' | 'c' | 'i' | 'r' | 'R' | '#' => {
                skip_past(&mut chars, '\n');
                true
            }
            // A label.
            ':' | 'b' | 't' | 'T' => {
                while chars.next_if(|c| *c != ';' && *c != '\n').is_some() {}
                true
            }
            's' | 'y' => skip_substitution(&mut chars),
            _ => false,
        };
        if !is_safe {
            return false;
        }
    }
    true
}

/// Skips `/a/b/` and the safe flags after it. The flags `e` and `w` are left, and are no safe
/// commands either.
fn skip_substitution(chars: &mut Peekable<Chars>) -> bool {
    let is_whole = chars
        .next()
        .is_some_and(|end| skip_past(chars, end) && skip_past(chars, end));
    while chars
        .next_if(|c| c.is_ascii_digit() || "gpiImMs".contains(*c))
        .is_some()
    {}
    is_whole
}

/// Skips through the next `end` that has no backslash before it, and says whether there was one.
fn skip_past(chars: &mut Peekable<Chars>, end: char) -> bool {
    while let Some(c) = chars.next() {
        if c == end {
            return true;
        }
        if c == '\\' {
            chars.next();
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sed_writes_with_w_and_runs_with_e() {
        for safe in [
            "1,9p;$q",
            "/new file/,/we/{s|a\\|w|e|gI;p}",
            "3i we write",
            ":a;N;$!ba;y/ew/we/",
        ] {
            assert!(only_prints(safe), "{safe}");
        }
        for unsafe_script in [
            "w a",
            "1e ls",
            "s/a/b/w c",
            "s/a/b/ge",
            "/a/W b",
            "a x\nw a",
            "s/a/b",
        ] {
            assert!(!only_prints(unsafe_script), "{unsafe_script}");
        }
    }
}
