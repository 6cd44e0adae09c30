//! What a session used, and how the API treated it.
//!
//! `spending` has the totals that results report, and `work` what the other events show, which is
//! known for a killed run too. `clock` has its time, and `api_state` its retries and usage limits.

pub mod api_state;
pub mod clock;
pub mod spending;
pub mod work;
