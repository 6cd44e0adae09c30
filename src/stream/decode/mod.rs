//! A JSON object to an [`Event`]. This folder and the fast path alone know the CLI's field names.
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

use crate::claude::event::{Body, Event, Role, Successes};
use crate::common::json::Json;
use crate::stream::Detail;
use wire::Object;

/// None for an object that is no event.
pub fn event<'a>(object: &'a Object<'a>, json: Json<'a>, detail: Detail) -> Option<Event<'a>> {
    if object.is_transcript_entry() {
        return None;
    }
    let (role, body) = match object.kind.get()? {
        "assistant" => {
            let message = message::assistant(object, json, detail);
            let role = if message.is_main_thread() {
                Role::Leads
            } else {
                Role::Opens
            };
            (role, Body::Assistant(message))
        }
        "user" => (Role::Follows, message::user(object)),
        "system" => (Role::Leads, system::event(object)),
        "result" => (Role::Leads, Body::Result(Box::new(result::result(object)))),
        "rate_limit_event" => (
            Role::Follows,
            Body::RateLimit(rate_limit::event(object.rate_limit_info)),
        ),
        _ => (Role::Follows, Body::Other),
    };
    let mut event = Event {
        session_id: object.session_id.get(),
        uuid: object.uuid.get(),
        role,
        time: object.written_at.get().or(object.timestamp.get()),
        body,
        successes: Successes::default(),
        source: json.as_str(),
    };
    if matches!(event.body, Body::ToolResults(_) | Body::ToolSucceeded) {
        if detail >= Detail::Calls {
            event.successes = success::successes(object, detail);
        } else {
            // The fast path gives no time, and which way a line takes must not show.
            event.time = None;
        }
    }
    Some(event)
}
