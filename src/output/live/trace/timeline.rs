//! The time that each entry starts with. How long the run took is not decided here.

use std::time::{Duration, Instant};

use jiff::Timestamp;

/// The time since a session's first event. It follows the stream's own timestamps, so that a saved
/// run replays with its true times, and the wall clock fills in between them.
pub struct Timeline {
    /// The time of the latest event.
    pub now: Duration,
    /// The stream's first timestamp, and the timeline's time when it came.
    origin: Option<(Timestamp, Duration)>,
    /// The timeline's time at the latest timestamp, and the instant at which that was read.
    anchor: (Duration, Instant),
}

impl Default for Timeline {
    fn default() -> Self {
        Self {
            now: Duration::ZERO,
            origin: None,
            anchor: (Duration::ZERO, Instant::now()),
        }
    }
}

impl Timeline {
    /// Sets the timeline to `time`, however late the next timestamp is.
    pub fn resume_from(&mut self, time: Duration) {
        self.now = time;
        self.origin = None;
        self.anchor = (time, Instant::now());
    }

    pub fn advance(&mut self, timestamp: Option<&str>) {
        let (anchored, read_at) = self.anchor;
        self.now = anchored.saturating_add(read_at.elapsed());
        if let Some(timestamp) = timestamp.and_then(|text| text.parse::<Timestamp>().ok()) {
            let (first, offset) = *self.origin.get_or_insert((timestamp, self.now));
            // Replayed events are stamped before the ones that they follow.
            let since_first =
                Duration::try_from(timestamp.duration_since(first)).unwrap_or_default();
            self.now = offset.saturating_add(since_first).max(anchored);
            self.anchor = (self.now, Instant::now());
        }
    }
}
