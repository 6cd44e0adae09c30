//! The exit statuses.

use crate::report::Status;

/// The filter's exit statuses, in such an order that the greatest wins where several apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Ok,
    GateFailed,
    Retryable,
    Error,
    Incomplete,
    /// Bad usage, unreadable input or a failed write.
    Trouble,
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Ok => 0,
            Self::GateFailed => 1,
            Self::Trouble => 2,
            Self::Error => 3,
            Self::Incomplete => 4,
            Self::Retryable => 5,
        }
    }
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Ok => Self::Ok,
            Status::Error => Self::Error,
            Status::Incomplete(_) => Self::Incomplete,
            Status::Retryable => Self::Retryable,
        }
    }
}
