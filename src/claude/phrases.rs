//! The CLI's own sentences that rules rely on. It declares none of them, and a release may reword
//! any.

const API_ERROR: &str = "API Error";

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

fn holds_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| text.contains(part))
}

/// Returns what follows the first `mark` in `text`.
fn after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    text.split_once(mark).map(|(_, rest)| rest)
}

/// Whether `text` is the result of a failed slash command, which looks like a success in every
/// other way.
pub fn is_failed_slash(text: &str) -> bool {
    let disabled_skill = text
        .strip_prefix("Skill \"")
        .and_then(|name| after(name, "\""));
    let starts = [
        API_ERROR,
        "Unknown command: ",
        "Unknown skill: ",
        "Shell command failed for pattern \"",
        "Error during compaction",
    ];
    starts_with_any(text, &starts)
        || is_denied_skill_command(text)
        || disabled_skill.is_some_and(|rest| rest.starts_with(" is disabled"))
}

/// What a slash command wrote to stderr, where `text` is the user message that carries it.
pub fn slash_error(text: &str) -> Option<&str> {
    Some(
        text.strip_prefix("<local-command-stderr>")?
            .trim_end_matches("</local-command-stderr>"),
    )
}

/// Whether `text` is the result of a forked skill that ended before it answered.
pub fn is_no_report(text: &str) -> bool {
    starts_with_any(
        text,
        &[
            "NOTE: this skill ended without a final reply",
            "NOTE: this agent stopped at",
        ],
    ) || text.trim() == "Command completed"
}

/// Whether `text` is what the CLI puts in place of a reply that the model never gave.
pub fn is_placeholder(text: &str) -> bool {
    text.trim() == "No response requested."
}

/// Whether `text` is the CLI asking the model to carry on with a reply that was cut off.
pub fn is_continuation(text: &str) -> bool {
    starts_with_any(
        text,
        &["Output token limit hit", "Your response above was cut off"],
    )
}

pub fn is_stop_hook_feedback(text: &str) -> bool {
    text.starts_with("Stop hook feedback")
}

/// Returns what a Stop hook said, without the heading and the command that the CLI puts before it.
pub fn stop_hooks_words(feedback: &str) -> &str {
    let words = after(feedback, ":").unwrap_or(feedback).trim();
    let after_command = words
        .strip_prefix('[')
        .and_then(|command| after(command, "]: "));
    after_command.unwrap_or(words)
}

pub fn names_api_error(text: &str) -> bool {
    text.contains(API_ERROR)
}

/// The HTTP status in `API Error: 429 {…}` or `API Error: Request rejected (429)`, and in the
/// older `API Error: Repeated 529 Overloaded errors` and `API Error (MODEL): 429`.
/// A number elsewhere in a sentence is a size, a limit or a port.
pub fn api_status(text: &str) -> Option<u64> {
    let message = after(text, API_ERROR)?;
    let after_model = message
        .strip_prefix(" (")
        .and_then(|model| after(model, ")"));
    let leads = [": ", ": Request rejected (", ": Repeated ", " (", " "];
    for start in [Some(message), after_model].into_iter().flatten() {
        for lead in leads {
            if let Some(status) = start.strip_prefix(lead).and_then(leading_status) {
                return Some(status);
            }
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

/// Whether `text` tells of a failing network, a usage limit or a busy login.
pub fn is_transient_error(text: &str) -> bool {
    let troubles = [
        "connect",
        "socket",
        "timeout",
        "timed out",
        "empty or malformed response",
        "response above may be incomplete",
        "response was produced",
    ];
    after(text, "API Error: ").is_some_and(|message| holds_any(&message.to_lowercase(), &troubles))
        || after(text, "You've hit your ").is_some_and(|rest| rest.contains("limit"))
        || holds_any(
            text,
            &[
                "Request timed out",
                "Claude AI usage limit reached",
                "another Claude Code process is refreshing",
            ],
        )
}

pub fn says_money_is_spent(text: &str) -> bool {
    holds_any(
        &text.to_lowercase(),
        &["insufficient balance", "spend limit"],
    )
}

/// Whether this entry of a result's `errors` means something only to the CLI's makers.
pub fn is_internal_diagnostic(error: &str) -> bool {
    error.starts_with("[ede_diagnostic]")
}

/// Cuts off the prompt that the CLI repeats when a hook blocks it. The hook may have blocked it for
/// holding a secret.
pub fn without_blocked_prompt(text: &str) -> &str {
    match text.split_once("\nOriginal prompt: ") {
        Some((reason, _)) => reason.trim_end(),
        None => text,
    }
}

pub fn names_certificate(text: &str) -> bool {
    text.to_lowercase().contains("certificate")
}

/// Finds when the usage limit ends in an old CLI's message, in seconds since 1970.
pub fn limit_reset(text: &str) -> Option<u64> {
    after(text, "Claude AI usage limit reached|")?
        .split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

/// Whether a tool's error says that the call was denied. Some versions report a denial in no other
/// way, and a killed run has no result to list it.
pub fn is_denial(error: &str) -> bool {
    let starts = [
        "Claude requested permissions to ",
        "Permission to use ",
        "This command requires approval",
        "This Bash command contains multiple operations",
        "Command contains ambiguous syntax",
        "This command uses shell operators",
    ];
    starts_with_any(error, &starts)
        || is_denial_by_hook(error)
        || is_unlisted_denial_by_rule(error)
        || is_denied_skill_command(error)
}

/// Whether `error` says that a shell command was denied which a skill ran to fill in its prompt.
fn is_denied_skill_command(error: &str) -> bool {
    error.starts_with("Shell command permission check failed for pattern \"")
}

fn is_unlisted_denial_by_rule(error: &str) -> bool {
    let files = [
        "<tool_use_error>File is in a directory that is denied by your permission settings",
        "<tool_use_error>File is covered by a Read deny rule in your permission settings",
    ];
    starts_with_any(error, &files) || denied_subagent(error).is_some()
}

/// Finds the subagent type that `error` says a deny rule stopped.
pub fn denied_subagent(error: &str) -> Option<&str> {
    let named = error.strip_prefix("Agent type '")?.lines().next()?;
    named
        .split_once("' has been denied by permission rule")
        .map(|(subagent_type, _)| subagent_type)
}

pub fn is_denied_workflow_step(error: &str) -> bool {
    error.contains("is denied by permission rule")
}

/// Finds the type in `agent({agentType}): 'Explore' is denied by permission rule …`.
pub fn type_of_denied_step(error: &str) -> Option<&str> {
    let (before, _) = error.split_once("' is denied by permission rule")?;
    after(before, "'")
}

pub fn is_denial_by_rule(error: &str) -> bool {
    let names_call = error.starts_with("Permission to use ") || is_denied_skill_command(error);
    is_unlisted_denial_by_rule(error) || (names_call && error.ends_with(" has been denied."))
}

pub fn is_denial_by_hook(error: &str) -> bool {
    error.starts_with("PreToolUse:")
}

pub fn wants_approval(reason: &str) -> bool {
    let asks = [
        "requires approval",
        "require approval",
        "needs approval",
        "haven't granted it yet",
        "don't ask mode",
    ];
    holds_any(reason, &asks)
}

pub fn says_unchecked(reason: &str) -> bool {
    holds_any(
        reason,
        &["can't be checked", "changes directory before running"],
    )
}

pub fn says_outside(reason: &str) -> bool {
    reason.contains("is outside the working directories")
}

pub fn says_protected(reason: &str) -> bool {
    reason.contains("which is a sensitive file")
}

/// Whether `error` says that the tool itself does not work, whatever its input.
pub fn says_tool_is_broken(error: &str) -> bool {
    let starts = [
        "Stream closed",
        "Connection closed",
        "No suitable shell found",
        "<tool_use_error>Error calling tool (",
        "<tool_use_error>Error: No such tool available: mcp__",
    ];
    starts_with_any(error, &starts)
}

/// Whether the CLI rejected the call before it ran. Past its first line, such an error may repeat
/// the call's input.
pub fn is_rejected_input(error: &str) -> bool {
    error.starts_with("<tool_use_error>")
}

/// Returns a tool's error without the tags that the CLI puts round it for the model.
pub fn bare_error(error: &str) -> &str {
    error
        .trim()
        .trim_start_matches("<tool_use_error>")
        .trim_end_matches("</tool_use_error>")
}

pub fn says_forks_are_off(refusal: &str) -> bool {
    refusal.to_lowercase().contains("'fork' not found")
}

/// Returns the paths in `[This command modified 7 files you've previously read: a, b and 5 more.
/// Call Read before editing.]`, and whether the list is whole.
pub fn stale_files(hint: &str) -> (Vec<&str>, bool) {
    let Some((list, _)) = after(hint, "read: ").and_then(|rest| rest.rsplit_once(". Call ")) else {
        return (Vec::new(), false);
    };
    let shown = list
        .strip_suffix(" more")
        .and_then(|cut| cut.rsplit_once(" and "));
    let paths = shown.map_or(list, |(paths, _)| paths).split(", ");
    (paths.collect(), shown.is_none())
}

/// Whether a line of a failed command's error is just `Exit code 1` or the like.
pub fn is_only_exit_code(line: &str) -> bool {
    let code = line.trim_end().strip_prefix("Exit code ");
    code.is_some_and(|code| code.parse::<i64>().is_ok())
}
