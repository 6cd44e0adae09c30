//! The one use of `atty`, which is unmaintained and may have to be replaced.

pub use atty::Stream;

pub fn is_terminal(stream: Stream) -> bool {
    atty::is(stream)
}
