//! Decodes a JSON object into an [`Event`]. Only this folder and the fast path know the CLI's field
//! names.
//!
//! `wire` declares the fields as the CLI spells them, and the other files give them their meaning.

mod call;
pub mod damage;
mod gist;
mod message;
mod rate_limit;
mod result;
mod success;
mod system;
pub mod wire;

use crate::claude::event::{Body, Event, SessionRole, ToolSuccesses};
use crate::common::json::Json;
use crate::stream::DetailLevel;
use wire::Object;

/// Decodes an object, or returns None if it is no event.
pub fn event<'a>(object: &'a Object<'a>, json: Json<'a>, detail: DetailLevel) -> Option<Event<'a>> {
    if object.is_transcript_entry() {
        return None;
    }
    let (role, body) = match object.kind.get()? {
        "assistant" => {
            let message = message::assistant(object, json, detail);
            let role = if message.is_main_thread() {
                SessionRole::Leads
            } else {
                SessionRole::Opens
            };
            (role, Body::Assistant(message))
        }
        "user" => (SessionRole::Follows, message::user(object)),
        "system" => (SessionRole::Leads, system::event(object)),
        "result" => (
            SessionRole::Leads,
            Body::Result(Box::new(result::result(object))),
        ),
        "rate_limit_event" => (
            SessionRole::Follows,
            Body::RateLimit(rate_limit::event(object.rate_limit_info)),
        ),
        _ => (SessionRole::Follows, Body::Other),
    };
    let mut event = Event {
        session_id: object.session_id.get(),
        uuid: object.uuid.get(),
        role,
        time: object.written_at.get().or(object.timestamp.get()),
        body,
        successes: ToolSuccesses::default(),
        source: json.as_str(),
    };
    if matches!(
        event.body,
        Body::ToolResults(_) | Body::ToolSucceeded { .. }
    ) {
        if detail >= DetailLevel::Calls {
            event.successes = success::successes(object, detail);
        } else {
            // The fast path gives no time, and which way a line takes must not show.
            event.time = None;
        }
    }
    Some(event)
}
