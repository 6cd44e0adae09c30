//! Mends the long lines of `docker logs -t`, which repeats its timestamp after every 16 KiB.

use std::borrow::Cow;

use jiff::Timestamp;

const PIECE_BYTES: usize = 16 << 10;
/// How far into a line the timestamp may be. `docker compose` puts the service's name before it.
const MAX_PREFIX_BYTES: usize = 256;

/// Returns `line` without the timestamps between its pieces, or as it is if it has none.
pub fn without_inner_timestamps(line: &[u8]) -> Cow<'_, [u8]> {
    if line.len() > PIECE_BYTES
        && let Some(joined) = join_pieces(line)
    {
        return joined.into();
    }
    line.into()
}

fn join_pieces(line: &[u8]) -> Option<Vec<u8>> {
    let prefix = line[..MAX_PREFIX_BYTES]
        .split(|byte| *byte == b'{')
        .next()?;
    let mut start = 0;
    let stamp = prefix.split_inclusive(|byte| *byte == b' ').find(|word| {
        start += word.len();
        is_timestamp(word)
    })?;
    let (first, rest) = line.split_at_checked(start + PIECE_BYTES)?;
    // Most long lines are whole, and are not copied.
    if !is_timestamp(rest.get(..stamp.len())?) {
        return None;
    }
    let mut joined = first.to_vec();
    for piece in rest.chunks(stamp.len() + PIECE_BYTES) {
        let (inner_stamp, text) = piece.split_at_checked(stamp.len())?;
        if !is_timestamp(inner_stamp) {
            return None;
        }
        joined.extend(text);
    }
    Some(joined)
}

/// Whether `word` is a time with a space after it.
fn is_timestamp(word: &[u8]) -> bool {
    let time = word
        .strip_suffix(b" ")
        .and_then(|time| str::from_utf8(time).ok());
    time.is_some_and(|time| time.parse::<Timestamp>().is_ok())
}
