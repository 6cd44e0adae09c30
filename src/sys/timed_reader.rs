//! Reads with a time limit where there is no `poll`: another thread does the waiting.

use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

const CHUNK_BYTES: usize = 64 * 1024;

/// Fails a read with [`ErrorKind::TimedOut`] when its source has been silent for too long.
pub struct TimedReader {
    chunks: Receiver<io::Result<Vec<u8>>>,
    unread: Cursor<Vec<u8>>,
    limit: Duration,
}

impl TimedReader {
    /// Starts a thread that reads `source`. After a timeout the thread stays behind until the
    /// process ends.
    pub fn new(mut source: impl Read + Send + 'static, limit: Duration) -> io::Result<Self> {
        let (sender, chunks) = sync_channel(1);
        thread::Builder::new().spawn(move || {
            while let Some(chunk) = next_chunk(&mut source).transpose() {
                if sender.send(chunk).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self {
            chunks,
            unread: Cursor::default(),
            limit,
        })
    }
}

/// Reads the next chunk, or returns None at the end of `source`.
fn next_chunk(source: &mut impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut chunk = vec![0; CHUNK_BYTES];
    let length = source.read(&mut chunk)?;
    if length == 0 {
        return Ok(None);
    }
    chunk.truncate(length);
    Ok(Some(chunk))
}

impl Read for TimedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            match self.chunks.recv_timeout(self.limit) {
                Ok(chunk) => self.unread = Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.unread.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    const PATIENT: Duration = Duration::from_secs(60);

    #[test]
    fn every_byte_comes_in_order() {
        let bytes = Vec::from_iter((0..=250).cycle().take(3 * CHUNK_BYTES + 1));
        let mut reader = TimedReader::new(Cursor::new(bytes.clone()), PATIENT).unwrap();
        let mut read = Vec::new();
        reader.read_to_end(&mut read).unwrap();
        assert!(read == bytes);
    }

    #[test]
    fn silence_is_not_the_end() {
        let (pipe, mut still_open) = io::pipe().unwrap();
        let mut reader = TimedReader::new(pipe, Duration::from_millis(10)).unwrap();
        let error = reader.read(&mut [0]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TimedOut);

        reader.limit = PATIENT;
        still_open.write_all(b"x").unwrap();
        assert_eq!(reader.read(&mut [0]).unwrap(), 1);
    }

    #[test]
    fn an_error_is_not_the_end() {
        struct Broken;
        impl Read for Broken {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(ErrorKind::InvalidData.into())
            }
        }
        let mut reader = TimedReader::new(Broken, PATIENT).unwrap();
        let error = reader.read(&mut [0]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidData);
    }
}
