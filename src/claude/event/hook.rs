//! The user's own commands, which the CLI runs at set points.

use std::borrow::Cow;

/// The exit status with which a hook blocks what was about to happen.
const OBJECTION: u64 = 2;

pub struct Hook<'a> {
    /// The hook's event and matcher, as in `PreToolUse:Bash`.
    pub name: &'a str,
    pub failure: Option<HookFailure<'a>>,
}

pub struct HookFailure<'a> {
    pub exit_code: Option<u64>,
    pub output: Cow<'a, str>,
}

impl Hook<'_> {
    pub fn is_on_resume(&self) -> bool {
        self.name == "SessionStart:resume"
    }

    pub fn objects_to_stop_or_call(&self) -> bool {
        let exit_code = self.failure.as_ref().and_then(|failure| failure.exit_code);
        exit_code == Some(OBJECTION)
            && matches!(self.name.split(':').next(), Some("Stop" | "PreToolUse"))
    }
}
