//! Keeps a hostile line from hanging or aborting the filter, which would kill `claude`.
//!
//! The parser recurses without a bound, and nested substitutions can take it exponential time.
//! Nothing short of parsing tells them from the brackets in a quoted text, so any line that might
//! be such is read on a thread that has a large stack and can be left behind.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::Line;

/// Linux passes no longer argument to a shell.
const MOST_BYTES: usize = 128 << 10;
const MOST_OPEN_PARENTHESES: usize = 32;

/// Enough for a line of [`MOST_BYTES`] that is all nesting. Only what is used takes memory.
const STACK_BYTES: usize = 256 << 20;

/// The two seconds that a line may take pass in parts, so that a suspended process loses only one.
const WAITS: usize = 20;
const WAIT: Duration = Duration::from_millis(100);

/// A thread that is left behind keeps a core busy. After so many, only simple lines are read.
const MOST_LEFT_BEHIND: usize = 3;
static LEFT_BEHIND: AtomicUsize = AtomicUsize::new(0);

pub fn read_within(text: &str, read: fn(&str) -> Line) -> Option<Line> {
    if is_simple(text) {
        return Some(read(text));
    }
    if text.len() > MOST_BYTES
        || is_too_deep(text)
        || LEFT_BEHIND.load(Ordering::Relaxed) >= MOST_LEFT_BEHIND
    {
        return None;
    }
    read_on_own_thread(text.into(), read)
}

/// Most lines are too small to do harm, and starting a thread takes longer than reading them.
fn is_simple(text: &str) -> bool {
    let openings = text.bytes().filter(|byte| b"({`".contains(byte));
    // The escapes of `$'…'` could spell more of those for an inner shell.
    text.len() <= 512 && openings.count() <= 8 && !text.contains("$'")
}

fn is_too_deep(text: &str) -> bool {
    let mut open = 0usize;
    for byte in text.bytes() {
        match byte {
            b'(' if open == MOST_OPEN_PARENTHESES => return true,
            b'(' => open += 1,
            b')' => open = open.saturating_sub(1),
            _ => {}
        }
    }
    false
}

fn read_on_own_thread(text: String, read: fn(&str) -> Line) -> Option<Line> {
    let (sender, receiver) = mpsc::channel();
    let reader = thread::Builder::new().stack_size(STACK_BYTES);
    reader.spawn(move || _ = sender.send(read(&text))).ok()?;
    for _ in 0..WAITS {
        match receiver.recv_timeout(WAIT) {
            Err(RecvTimeoutError::Timeout) => {}
            outcome => return outcome.ok(),
        }
    }
    LEFT_BEHIND.fetch_add(1, Ordering::Relaxed);
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_read(text: &str) -> bool {
        Line::read(text).unread.is_empty()
    }

    #[test]
    fn a_line_may_be_128_kib_long_and_32_parentheses_deep() {
        let long = |length| "a".repeat(length);
        assert!(is_read(&long(128 << 10)));
        assert!(!is_read(&long((128 << 10) + 1)));
        let deep = |depth| format!("{}a{}", "( ".repeat(depth), " )".repeat(depth));
        assert!(is_read(&deep(32)));
        assert!(!is_read(&deep(33)));
    }

    #[test]
    fn brackets_in_a_quoted_text_do_no_harm() {
        let markdown = "Call `f({a})`, then `$(g)`.\n".repeat(200);
        assert!(is_read(&format!("a \"$(cat <<'E'\n{markdown}E\n)\"")));
    }
}
