//! The forms that a stream arrives in. Each must give the same report.

use ordered_json::Value;

pub type Form = (&'static str, fn(&[Value]) -> Vec<u8>);

pub const FORMS: [Form; 29] = [
    ("lines", lines),
    ("crlf", |events| {
        each(events, |event| format!("{event}\r\n"))
    }),
    ("blank lines, no last newline", |events| {
        each(events, |event| format!("\n\n{event}"))
    }),
    ("utf-8 mark", |events| {
        [b"\xef\xbb\xbf".to_vec(), lines(events)].concat()
    }),
    ("utf-16le", |events| utf16(events, u16::to_le_bytes)),
    ("utf-16be", |events| utf16(events, u16::to_be_bytes)),
    ("spaces", |events| {
        each(events, |event| {
            format!(" {} \n", format!("{event:#}").replace('\n', " "))
        })
    }),
    ("keys reversed", |events| {
        each(events, |event| format!("{}\n", reversed(event)))
    }),
    ("inner keys reversed", |events| {
        each(events, |event| format!("{}\n", type_first(reversed(event))))
    }),
    ("escaped letters", |events| {
        each(events, |event| format!("{}\n", escaped_letters(event)))
    }),
    ("array", |events| Value::from(events).to_string().into()),
    ("array after a banner", |events| {
        format!("Welcome back\n{}\n", Value::from(events)).into()
    }),
    ("array after a timestamp", |events| {
        format!("12:00:01 {}\n", Value::from(events)).into()
    }),
    ("array, an event a line", |events| {
        format!(
            "[\n{}\n]\n",
            events
                .iter()
                .map(Value::to_string)
                .collect::<Vec<_>>()
                .join(",\n")
        )
        .into()
    }),
    ("pretty array", |events| {
        format!("{:#}", Value::from(events)).into()
    }),
    ("pretty array, crlf, no indent", |events| {
        format!("{:#}", Value::from(events))
            .lines()
            .flat_map(|line| [line.trim(), "\r\n"])
            .collect::<String>()
            .into()
    }),
    ("pretty events and stderr", |events| {
        each(events, |event| {
            format!("{event:#}\n{{\n  code: 'ENOENT'\n}}\n")
        })
    }),
    ("stderr between", |events| {
        let noise: &[u8] =
            b"\n[DEBUG] sent {\"type\":\"result\"} and {\"cut\n{ not json }\n\xff\xfe\n";
        events
            .iter()
            .flat_map(|event| [event.to_string().as_bytes(), noise].concat())
            .collect()
    }),
    ("timestamps", |events| {
        each(events, |event| {
            format!("2026-10-18T01:46:07.1234567Z {event}\n")
        })
    }),
    ("pretty, first lines prefixed", |events| {
        each(events, |event| format!("[01:46:07] [INFO] {event:#}\n"))
    }),
    ("pretty, all lines prefixed", |events| {
        prefixed(&pretty(events), |n| format!("host claude[{}]: ", n * n))
    }),
    ("pretty, prefixed twice", |events| {
        let logged = String::from_iter(events.iter().map(|event| format!("[INFO] {event:#}\n")));
        prefixed(&logged, |n| format!("review\tRun claude\t01:46:07.{n}Z "))
    }),
    ("pretty, prefix without a space", |events| {
        prefixed(&pretty(events), |n| format!("run.log:{n}:"))
    }),
    ("pretty array, all lines prefixed", |events| {
        prefixed(&format!("{:#}", Value::from(events)), |n| format!("{n} "))
    }),
    ("bracketed prefix", |events| {
        each(events, |event| format!("[job {{3}}] {event}\n"))
    }),
    ("escape codes", |events| {
        each(events, |event| format!("\x1b[2J\x1b[H{event}\x1b[0m\n"))
    }),
    ("two on a line", |events| joined(events, "")),
    ("two on a line, apart", |events| joined(events, " \x1b[K")),
    ("unknown events", |events| {
        each(events, |event| {
            format!(
                "{event}\n{}\n",
                r#"{"type":"future","subtype":7,"session_id":"other"}"#
            )
        })
    }),
];

pub fn lines(events: &[Value]) -> Vec<u8> {
    each(events, |event| format!("{event}\n"))
}

fn each(events: &[Value], write: impl Fn(&Value) -> String) -> Vec<u8> {
    events.iter().map(write).collect::<String>().into()
}

fn pretty(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event:#}\n")).collect()
}

fn prefixed(text: &str, prefix: fn(usize) -> String) -> Vec<u8> {
    text.lines()
        .enumerate()
        .map(|(n, line)| format!("{}{line}\n", prefix(n)))
        .collect::<String>()
        .into()
}

fn joined(events: &[Value], between: &str) -> Vec<u8> {
    let line = |pair: &[Value]| {
        pair.iter()
            .map(Value::to_string)
            .collect::<Vec<_>>()
            .join(between)
            + "\n"
    };
    events.chunks(2).map(line).collect::<String>().into()
}

fn utf16(events: &[Value], to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", String::from_utf8(lines(events)).unwrap())
        .encode_utf16()
        .flat_map(to_bytes)
        .collect()
}

/// Structured output is left alone: its order is part of the answer.
fn reversed(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(reversed).collect(),
        Value::Object(members) => members
            .iter()
            .rev()
            .map(|(key, value)| {
                (
                    key,
                    if key == "structured_output" {
                        value.clone()
                    } else {
                        reversed(value)
                    },
                )
            })
            .collect(),
        _ => value.clone(),
    }
}

fn type_first(mut event: Value) -> Value {
    let kind = event["type"].take();
    event
        .as_object_mut()
        .unwrap()
        .shift_insert(0, "type".into(), kind);
    event
}

/// Spells words that rules rely on in a way that a plain search would miss.
fn escaped_letters(event: &Value) -> String {
    let words = [
        "is_error",
        "agentId",
        "Agent",
        "Task",
        "rate_limit",
        "local_command_outcome",
        "<synthetic>",
    ];
    words.iter().fold(event.to_string(), |text, word| {
        text.replace(
            &format!("\"{word}\""),
            &format!("\"\\u{:04x}{}\"", word.as_bytes()[0], &word[1..]),
        )
    })
}
