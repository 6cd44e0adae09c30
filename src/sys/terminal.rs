//! What the standard streams are attached to.

pub use atty::Stream;

/// Whether `stream` is a terminal. This is the one use of `atty`, which is unmaintained and may
/// have to be replaced.
pub fn is_terminal(stream: Stream) -> bool {
    atty::is(stream)
}

/// The width of stderr, if it is a terminal that takes escape codes.
pub fn capable_stderr_width() -> Option<usize> {
    let is_capable =
        is_terminal(Stream::Stderr) && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    if !is_capable {
        return None;
    }
    let size = terminal_size::terminal_size_of(std::io::stderr());
    Some(size.map_or(80, |(width, _)| width.0.into()))
}

/// Whether stdout and stderr write to the same terminal, pipe or file.
#[cfg(unix)]
pub fn stdout_is_stderr() -> bool {
    use rustix::fs::fstat;
    match (fstat(std::io::stdout()), fstat(std::io::stderr())) {
        (Ok(stdout), Ok(stderr)) => {
            (stdout.st_dev, stdout.st_ino) == (stderr.st_dev, stderr.st_ino)
        }
        _ => false,
    }
}

/// Whether stdout and stderr both write to the console, of which a process has at most one.
#[cfg(windows)]
pub fn stdout_is_stderr() -> bool {
    is_terminal(Stream::Stdout) && is_terminal(Stream::Stderr)
}
