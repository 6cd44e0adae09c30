//! Finds where a pretty-printed object ends, however it is indented.

/// An object that has opened and not yet closed.
#[derive(Default)]
pub struct OpenObject {
    pub text: Vec<u8>,
    /// The `{` and `[` that are still open.
    nesting: Vec<u8>,
    /// The latest byte that is not space and not inside a string.
    previous: u8,
    is_indented: bool,
}

pub enum Step {
    Continues,
    /// The object ends after this many bytes of the line.
    Closes(usize),
    /// The line cannot be part of the object, and none of it was taken.
    Breaks,
}

impl OpenObject {
    /// Checks only enough grammar that an object which was cut off cannot swallow the events after it.
    pub fn feed(&mut self, line: &[u8]) -> Step {
        match line.first() {
            Some(b'{' | b'[') if self.is_indented => return Step::Breaks,
            first => self.is_indented |= matches!(first, Some(b' ' | b'\t')),
        }
        let mut at = 0;
        while let Some(&byte) = line.get(at) {
            at += 1;
            match byte {
                b' ' | b'\t' | b'\r' => continue,
                b'"' => match string_length(&line[at..]) {
                    Some(length) => at += length,
                    None => return Step::Breaks,
                },
                b'}' | b']' => {
                    self.nesting.pop();
                    if self.nesting.is_empty() {
                        self.text.extend_from_slice(&line[..at]);
                        return Step::Closes(at);
                    }
                }
                _ if self.previous == b'{' => return Step::Breaks,
                b'{' | b'[' if self.expects_value() => self.nesting.push(byte),
                _ if byte.is_ascii_digit() || b",:+-.Etruefalsn".contains(&byte) => {}
                _ => return Step::Breaks,
            }
            self.previous = byte;
        }
        self.text.extend_from_slice(line);
        self.text.push(b'\n');
        Step::Continues
    }

    fn expects_value(&self) -> bool {
        matches!((self.nesting.last(), self.previous), (None, _) | (Some(b'{'), b':') | (Some(b'['), b'[' | b','))
    }
}

/// The length of a string's remainder, up to and with its closing quote.
fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}
