//! Figures as people read them.

use std::time::Duration;

/// Formats a duration as `0:03`, or as `1:12:15` from an hour up.
pub fn stopwatch_time(time: Duration) -> String {
    let (minutes, seconds) = (time.as_secs() / 60, time.as_secs() % 60);
    match minutes / 60 {
        0 => format!("{minutes}:{seconds:02}"),
        hours => format!("{hours}:{:02}:{seconds:02}", minutes % 60),
    }
}

/// Formats a count as `950`, `60.2k` or `2.9M`.
pub fn abbreviate(count: u64) -> String {
    match count {
        0..1_000 => count.to_string(),
        1_000..999_950 => format!("{:.1}k", count as f64 / 1e3),
        _ => format!("{:.1}M", count as f64 / 1e6),
    }
}

/// Formats an amount as `$3.60`, or as `$0.0061` where cents would hide it.
pub fn dollars(amount: f64) -> String {
    if amount < 0.1 {
        format!("${amount:.4}")
    } else {
        format!("${amount:.2}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_takes_the_next_unit_before_it_rounds_to_a_thousand() {
        let shown = [999, 1_000, 999_949, 999_950].map(abbreviate);
        assert_eq!(shown, ["999", "1.0k", "999.9k", "1.0M"]);
    }
}
