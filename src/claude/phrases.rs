//! The CLI's own sentences that rules rely on. It declares none of them, and a release may reword any.

const API_ERROR: &str = "API Error";

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

fn holds_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| text.contains(part))
}

/// What follows the first `mark` in `text`.
fn after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    text.split_once(mark).map(|(_, rest)| rest)
}

/// The result of a slash command that failed, which is a clean success in every other way.
pub fn is_failed_command(text: &str) -> bool {
    let disabled_skill = text
        .strip_prefix("Skill \"")
        .and_then(|name| after(name, "\""));
    starts_with_any(text, &[API_ERROR, "Unknown command: ", "Unknown skill: "])
        || disabled_skill.is_some_and(|rest| rest.starts_with(" is disabled"))
}

/// What a slash command wrote to stderr, where `text` is the user message that carries it.
pub fn command_error(text: &str) -> Option<&str> {
    Some(
        text.strip_prefix("<local-command-stderr>")?
            .trim_end_matches("</local-command-stderr>"),
    )
}

/// The result of a forked skill that ended before it answered.
pub fn is_no_report(text: &str) -> bool {
    starts_with_any(
        text,
        &[
            "NOTE: this skill ended without a final reply",
            "NOTE: this agent stopped at",
        ],
    ) || text.trim() == "Command completed"
}

/// The CLI asks the model to carry on with a reply that was cut.
pub fn is_continuation(text: &str) -> bool {
    starts_with_any(
        text,
        &["Output token limit hit", "Your response above was cut off"],
    )
}

pub fn is_stop_hook_feedback(text: &str) -> bool {
    text.starts_with("Stop hook feedback")
}

pub fn names_api_error(text: &str) -> bool {
    text.contains(API_ERROR)
}

/// The HTTP status in `API Error: 429 {…}`, `API Error: Request rejected (429)` or
/// `API Error: Repeated 529 Overloaded errors`. A number elsewhere in a sentence is a size or a limit.
pub fn api_status(text: &str) -> Option<u64> {
    let message = after(text, API_ERROR)?;
    for (at, _) in message.char_indices() {
        let (before, rest) = message.split_at(at);
        let leads = [": ", "(", "Repeated "];
        let is_introduced = before == " " || leads.iter().any(|lead| before.ends_with(lead));
        if is_introduced && let Some(status) = leading_status(rest) {
            return Some(status);
        }
    }
    None
}

fn leading_status(text: &str) -> Option<u64> {
    let word = text.split(|c: char| !c.is_alphanumeric()).next()?;
    word.parse()
        .ok()
        .filter(|status| (100..600).contains(status))
}

/// A failing network or a usage limit, in words.
pub fn is_passing_trouble(text: &str) -> bool {
    let network = [
        "connect",
        "socket",
        "timeout",
        "timed out",
        "empty or malformed response",
    ];
    after(text, "API Error: ").is_some_and(|message| holds_any(&message.to_lowercase(), &network))
        || after(text, "You've hit your ").is_some_and(|rest| rest.contains("limit"))
        || holds_any(
            text,
            &["Request timed out", "Claude AI usage limit reached"],
        )
}

pub fn names_certificate(text: &str) -> bool {
    text.to_lowercase().contains("certificate")
}

/// When an old CLI's usage limit ends, in epoch seconds.
pub fn limit_reset(text: &str) -> Option<u64> {
    after(text, "Claude AI usage limit reached|")?
        .split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

/// A tool's error that is a denial, though some versions put it in no list and no event.
pub fn is_unlisted_denial(error: &str) -> bool {
    let files = [
        "<tool_use_error>File is in a directory that is denied by your permission settings",
        "<tool_use_error>File is covered by a Read deny rule in your permission settings",
    ];
    starts_with_any(error, &files) || denied_subagent(error).is_some()
}

/// The subagent type that a deny rule stopped.
pub fn denied_subagent(error: &str) -> Option<&str> {
    let named = error.strip_prefix("Agent type '")?.lines().next()?;
    named
        .split_once("' has been denied by permission rule")
        .map(|(subagent_type, _)| subagent_type)
}

pub fn is_denial_by_rule(error: &str) -> bool {
    is_unlisted_denial(error)
        || (error.starts_with("Permission to use ") && error.ends_with(" has been denied."))
}

pub fn is_denial_by_hook(error: &str) -> bool {
    error.starts_with("PreToolUse:")
}

/// Only the first line is the CLI's own; a failed command's output follows it.
pub fn wants_approval(error: &str) -> bool {
    let asks = [
        "requires approval",
        "require approval",
        "needs approval",
        "haven't granted it yet",
        "don't ask mode",
    ];
    error
        .lines()
        .next()
        .is_some_and(|line| holds_any(line, &asks))
}

/// The CLI rejected the call before it ran. Past its first line, such an error may repeat the call's input.
pub fn is_rejected_input(error: &str) -> bool {
    error.starts_with("<tool_use_error>")
}

/// A tool's error without the tags that the CLI puts round it for the model.
pub fn bare_error(error: &str) -> &str {
    error
        .trim()
        .trim_start_matches("<tool_use_error>")
        .trim_end_matches("</tool_use_error>")
}

pub fn says_forks_are_off(refusal: &str) -> bool {
    refusal.to_lowercase().contains("'fork' not found")
}
