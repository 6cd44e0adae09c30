//! Events as the CLI spells them. `type` may be an event's last key, so one struct has the fields
//! of every kind.

use std::borrow::Cow;

use serde::de::{IgnoredAny, MapAccess, SeqAccess};

use crate::common::json::Json;
use crate::common::json::shape::{Filling, Shape, Str, shape};

pub const EVENT_TYPES: [&str; 6] = [
    "assistant",
    "user",
    "system",
    "result",
    "stream_event",
    "rate_limit_event",
];

/// The keys that results start with, in the versions where `type` is not their first.
const FIRST_KEYS: [&str; 4] = ["duration_api_ms", "is_error", "stop_reason", "subtype"];

shape! {
    Object {
        kind: Str = "type",
        subtype = "subtype",
        session_id: Str = "session_id",
        uuid: Str = "uuid",
        written_at: Str = "written_at",
        timestamp: Str = "timestamp",
        transcript_parent = "parentUuid",

        // Assistant and user events.
        message: Message = "message",
        parent_call: Str = "parent_tool_use_id",
        subagent_type: Str = "subagent_type",
        error: Str = "error",
        slash_outcome = "local_command_outcome",
        is_synthetic = "isSynthetic",
        aborted = "aborted",
        retracted = "retracted_message_uuids",
        refusal_retry = "refusal_retry",
        tool_details: AnyDetails = "tool_use_result",
        tool_result_meta = "tool_result_meta",

        // `init` and `status`.
        mode: Str = "permissionMode",
        cwd: Str = "cwd",
        version: Str = "claude_code_version",
        model: Str = "model",
        analytics_disabled = "analytics_disabled",
        api_key_source: Str = "apiKeySource",
        tools: Names = "tools",
        agents: Names = "agents",
        servers = "mcp_servers",
        server_errors = "mcp_server_errors",
        plugin_errors = "plugin_errors",
        status: Str = "status",
        compact_result: Str = "compact_result",
        compact_error: Str = "compact_error",

        // Tasks.
        task_id: Str = "task_id",
        call_id: Str = "tool_use_id",
        task_type: Str = "task_type",
        description: Str = "description",
        is_backgrounded = "is_backgrounded",
        ambient = "ambient",
        patch = "patch",
        usage: Usage = "usage",
        workflow_progress = "workflow_progress",
        summary = "summary",
        reason = "reason",
        turn_limit = "turn_limit",
        owned_by_subagent = "owned_by_subagent",
        last_tool: Str = "last_tool_name",

        // Other system events, and rate limits.
        hook_name: Str = "hook_name",
        outcome: Str = "outcome",
        exit_code = "exit_code",
        output = "output",
        stderr = "stderr",
        tool_name: Str = "tool_name",
        agent_id: Str = "agent_id",
        decision_reason_type: Str = "decision_reason_type",
        prevent_continuation = "prevent_continuation",
        content = "content",
        error_status = "error_status",
        attempt = "attempt",
        max_retries = "max_retries",
        original_model: Str = "original_model",
        fallback_model: Str = "fallback_model",
        rate_limit_info = "rate_limit_info",

        // Results.
        is_error = "is_error",
        errors = "errors",
        result = "result",
        structured_output = "structured_output",
        stop_reason = "stop_reason",
        terminal_reason = "terminal_reason",
        api_error = "api_error",
        api_error_status = "api_error_status",
        startup_failure = "startup_failure_reason",
        slash_kind = "local_command",
        origin = "origin",
        prompt_ending = "prompt_ending",
        result_index = "result_index",
        num_turns = "num_turns",
        queued_turn_count = "queued_turn_count",
        duration_ms = "duration_ms",
        total_cost_usd = "total_cost_usd",
        model_usage: ModelUsage = "modelUsage",
        model_usage_of_turn = "model_usage_since_last_result",
        permission_denials = "permission_denials",
        subagent_stats: Stats = "subagent_stats",
    }
}

shape! {
    /// An event's message. In a `permission_denied` event it is just a string, which is taken as
    /// its content.
    Message {
        id: Str = "id",
        model: Str = "model",
        content: Content = "content",
        usage: Usage = "usage",
    }

    fn take_string(&mut self, text: Cow<'a, str>) {
        self.content.take_string(text);
    }
}

shape! {
    Block {
        kind: Str = "type",
        text: Str = "text",
        id: Str = "id",
        name: Str = "name",
        input: Input = "input",
        call_id: Str = "tool_use_id",
        is_error = "is_error",
        content = "content",
    }
}

shape! {
    Input {
        command: Str = "command",
        file_path: Str = "file_path",
        notebook_path: Str = "notebook_path",
        url: Str = "url",
        pattern: Str = "pattern",
        query: Str = "query",
        skill: Str = "skill",
        subagent_type: Str = "subagent_type",
        path: Str = "path",
        glob: Str = "glob",
        isolation: Str = "isolation",
        description = "description",
        stop = "stop",
        durable = "durable",
    }
}

shape! {
    Usage {
        input = "input_tokens",
        cache_read = "cache_read_input_tokens",
        cache_creation = "cache_creation_input_tokens",
        total = "total_tokens",
        calls = "tool_uses",
    }
}

shape! {
    ToolDetails {
        agent_id: Str = "agentId",
        status: Str = "status",
        total_tokens = "totalTokens",
        total_calls = "totalToolUseCount",
        usage: Usage = "usage",

        // The fast path must know of each of these.
        hidden_run_failure = "hiddenRunFailure",
        return_code_interpretation = "returnCodeInterpretation",
        background_task: Str = "backgroundTaskId",
        code = "code",
        interrupted = "interrupted",
        staged = "staged",
        error = "error",
        success = "success",
        worktree: Str = "worktreePath",
        git_operation = "gitOperation",
        diff = "bashEditDiff",
        stale_files_hint: Str = "staleReadFileStateHint",
    }
}

/// A tool result's details, which are None unless they are an object.
#[derive(Default)]
pub struct AnyDetails<'a>(pub Option<ToolDetails<'a>>);

impl<'a> Shape<'a> for AnyDetails<'a> {
    fn take_object<M: MapAccess<'a>>(&mut self, members: M) -> Result<(), M::Error> {
        self.0.get_or_insert_default().take_object(members)
    }
}

shape! {
    Stats {
        spawned = "spawned",
        in_background = "started_in_background",
        completed = "completed",
        failed = "failed",
        killed = "killed",
        by_type = "by_type",
    }
}

shape! {
    ModelTokens {
        input = "inputTokens",
        output = "outputTokens",
        cache_read = "cacheReadInputTokens",
        cache_creation = "cacheCreationInputTokens",
        cost = "costUSD",
        cost_basis = "costBasis",
    }
}

/// A result's `modelUsage`, which is an object with a member for each model.
#[derive(Default)]
pub struct ModelUsage<'a>(pub Option<Vec<(Str<'a>, ModelTokens<'a>)>>);

impl<'a> Shape<'a> for ModelUsage<'a> {
    fn take_object<M: MapAccess<'a>>(&mut self, mut members: M) -> Result<(), M::Error> {
        let models = self.0.insert(Vec::new());
        let mut name = Str::default();
        while members.next_key_seed(Filling(&mut name))?.is_some() {
            let mut tokens = ModelTokens::default();
            members.next_value_seed(Filling(&mut tokens))?;
            models.push((std::mem::take(&mut name), tokens));
        }
        Ok(())
    }
}

/// A message's content, which is a list of blocks or just a string.
#[derive(Default)]
pub struct Content<'a> {
    pub blocks: Vec<Block<'a>>,
    pub text: Str<'a>,
}

impl<'a> Shape<'a> for Content<'a> {
    fn take_array<S: SeqAccess<'a>>(&mut self, mut items: S) -> Result<(), S::Error> {
        // The CLI writes an event for each block.
        self.blocks = Vec::with_capacity(1);
        loop {
            let mut block = Block::default();
            if items.next_element_seed(Filling(&mut block))?.is_none() {
                return Ok(());
            }
            if !block.kind.is_empty() {
                self.blocks.push(block);
            }
        }
    }

    fn take_string(&mut self, text: Cow<'a, str>) {
        self.text.take_string(text);
    }
}

/// A list of strings, which is kept as one string with a line for each.
#[derive(Default)]
pub struct Names<'a> {
    pub lines: Cow<'a, str>,
}

impl Names<'_> {
    const USUAL_BYTES: usize = 512;
}

impl<'a> Shape<'a> for Names<'a> {
    fn take_array<S: SeqAccess<'a>>(&mut self, mut items: S) -> Result<(), S::Error> {
        let lines = self.lines.to_mut();
        lines.reserve(Self::USUAL_BYTES);
        let mut name = Str::default();
        while items.next_element_seed(Filling(&mut name))?.is_some() {
            lines.push_str(&name);
            lines.push('\n');
        }
        Ok(())
    }
}

impl Object<'_> {
    /// Whether this object surely comes from the CLI. Behind a prefix only such an object is an
    /// event, so that JSON which a log quotes is not taken for one.
    pub fn is_session_event(&self) -> bool {
        !self.kind.is_empty() && !self.session_id.is_empty()
    }

    pub fn is_known_event(&self) -> bool {
        EVENT_TYPES.contains(&&*self.kind)
    }

    /// Whether this object is an entry of a saved transcript, which is not the CLI's output.
    pub fn is_transcript_entry(&self) -> bool {
        self.transcript_parent.is_present() && self.session_id.is_empty() && &*self.kind != "result"
    }
}

/// Whether `text`, as far as it goes, starts as one of the CLI's events does.
pub fn opens_as_event(text: &str) -> bool {
    let agrees = |opening: [&str; 3]| {
        let expected = opening.into_iter().flat_map(str::chars);
        expected
            .zip(unspaced(text))
            .all(|(expected, found)| expected == found)
    };
    EVENT_TYPES.iter().any(|kind| agrees(type_opening(kind)))
        || FIRST_KEYS.iter().any(|key| agrees([r#"{""#, key, r#"":"#]))
}

/// Whether `text` starts as an event of this type does.
pub fn opens_as(kind: &str, text: &str) -> bool {
    let mut found = unspaced(text);
    let mut expected = type_opening(kind).into_iter().flat_map(str::chars);
    expected.all(|expected| found.next() == Some(expected))
}

fn type_opening(kind: &str) -> [&str; 3] {
    [r#"{"type":""#, kind, r#"""#]
}

fn unspaced(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !c.is_ascii_whitespace())
}
