//! A scripted Messages API on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use ordered_json::{Value, json};

pub const FORK_PROMPT: &str = "Name the fruit, please.";

/// A subagent that gets this starts another, which runs `make test`.
pub const NESTED_PROMPT: &str = "Have the tests run, please.";
const TEST_PROMPT: &str = "Run the tests, please.";

#[derive(Clone)]
pub enum Reply {
    Text(&'static str),
    Call(&'static str, Value),
    /// Text that hit the output limit.
    Cut(&'static str),
    /// Text that a safety check stopped.
    Refused(&'static str),
    /// Text whose stream breaks off with a server error.
    Broken(&'static str),
    /// Thinking, and nothing else.
    Thought,
    /// A message with no blocks.
    Silence,
    /// With its HTTP status, and a message that is its type too.
    Error(u16, &'static str),
}

#[derive(Clone)]
pub struct Script {
    /// What the main thread's model says, in order.
    pub replies: Vec<Reply>,
    /// How long a fork takes to answer.
    pub fork_time: Duration,
}

/// Serves until the process ends, and gives the base URL.
pub fn serve(script: Script) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for connection in listener.incoming().flatten() {
            let script = script.clone();
            // An error here is the CLI hanging up.
            thread::spawn(move || respond(connection, &script));
        }
    });
    url
}

fn respond(mut connection: TcpStream, script: &Script) -> io::Result<()> {
    let mut reader = BufReader::new(&connection);
    let head: Vec<_> = (&mut reader)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = head.iter().find_map(|line| {
        line.to_lowercase()
            .strip_prefix("content-length:")?
            .trim()
            .parse()
            .ok()
    });
    let request: Value =
        ordered_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default();
    let is_message = head
        .first()
        .is_some_and(|line| line.contains("/v1/messages") && !line.contains("count_tokens"));
    let failure =
        |kind| json!({"type": "error", "error": {"type": kind, "message": kind}}).to_string();
    let (status, kind, body) = match is_message.then(|| choose(script, &request)) {
        None => (404, "application/json", failure("not_found_error")),
        Some(Reply::Error(status, kind)) => (status, "application/json", failure(kind)),
        Some(reply) => (200, "text/event-stream", event_stream(reply, &request)),
    };
    let length = body.len();
    write!(
        connection,
        "HTTP/1.1 {status} -\r\ncontent-type: {kind}\r\ncontent-length: {length}\r\n"
    )?;
    write!(connection, "connection: close\r\n\r\n{body}")
}

fn messages<'a>(request: &'a Value, role: &'a str) -> impl Iterator<Item = &'a Value> {
    request["messages"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(move |message| message["role"] == role)
}

fn choose(script: &Script, request: &Value) -> Reply {
    // A fork inherits the whole conversation, and is told its prompt in the last message.
    if messages(request, "user")
        .last()
        .is_some_and(|message| message.to_string().contains(FORK_PROMPT))
    {
        thread::sleep(script.fork_time);
        return Reply::Text("Quince.");
    }
    // No scenario wants the conversation summarised.
    if messages(request, "user")
        .last()
        .is_some_and(|message| message.to_string().contains("create a detailed summary"))
    {
        return Reply::Error(400, "invalid_request_error");
    }
    // The CLI may leave a refused reply out of the conversation, so steps cannot be counted.
    if request["messages"]
        .to_string()
        .contains("safety classifier")
    {
        return Reply::Text("I cannot go on with that.");
    }
    let step = messages(request, "assistant").count();
    if let Some(call) = call_of_subagent(request) {
        return if step == 0 {
            call
        } else {
            Reply::Text("They pass.")
        };
    }
    // The last reply repeats, as when a hook objects again and again.
    let reply = script.replies.get(step).or(script.replies.last());
    reply
        .cloned()
        .unwrap_or(Reply::Text("The script has no replies."))
}

fn call_of_subagent(request: &Value) -> Option<Reply> {
    let prompt = messages(request, "user").next()?.to_string();
    if prompt.contains(NESTED_PROMPT) {
        let input =
            json!({"description": "Test", "prompt": TEST_PROMPT, "run_in_background": false});
        return Some(Reply::Call("Agent", input));
    }
    if prompt.contains(TEST_PROMPT) {
        return Some(Reply::Call("Bash", json!({"command": "make test"})));
    }
    None
}

fn event_stream(reply: Reply, request: &Value) -> String {
    let step = request["messages"].as_array().map_or(0, Vec::len);
    let (block, delta, stop_reason) = match reply {
        Reply::Call(name, ref input) => (
            json!({"type": "tool_use", "id": format!("toolu_{step}_{}", input.to_string().len()), "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
        Reply::Thought | Reply::Silence => (
            json!({"type": "thinking", "thinking": "", "signature": "made-up"}),
            json!({"type": "thinking_delta", "thinking": "Let me see."}),
            "end_turn",
        ),
        Reply::Text(text) | Reply::Cut(text) | Reply::Refused(text) | Reply::Broken(text) => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": text}),
            match reply {
                Reply::Cut(_) => "max_tokens",
                Reply::Refused(_) => "refusal",
                _ => "end_turn",
            },
        ),
        Reply::Error(..) => unreachable!("an error has no events"),
    };
    let message = json!({
        "id": format!("msg_{step}_{}", delta.to_string().len()), "type": "message", "role": "assistant",
        "model": request["model"], "content": [], "usage": {"input_tokens": 100, "output_tokens": 1},
    });
    let mut events = vec![
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 10}}),
        json!({"type": "message_stop"}),
    ];
    if let Reply::Silence = reply {
        events.drain(1..4);
    }
    if let Reply::Broken(_) = reply {
        events.truncate(4);
        events.push(json!({"type": "error", "error": {"type": "api_error", "message": "Broken"}}));
    }
    let frame = |event: &Value| {
        format!(
            "event: {}\ndata: {event}\n\n",
            event["type"].as_str().unwrap()
        )
    };
    events.iter().map(frame).collect()
}
