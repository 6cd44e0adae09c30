//! Times the filter beside the tools it replaces. Run it with `cargo bench --bench speed`; it needs Linux and `jq`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const FILTER: &[&str] =
    &[env!("CARGO_BIN_EXE_cc-last-result"), "--summary", "--require-no-denials", "--forbid", "fork"];
const GREP: &[&str] = &["grep", "-c", r#""type":"result""#];
const JQ: &[&str] = &["jq", "-r", r#"select(.type=="result").result"#];
const WC: &[&str] = &["wc", "-l"];

const LOAD_BYTES: usize = 200_000_000;

/// A recording, whose middle is repeated to reach any size.
struct Load {
    first: String,
    middle: String,
    last: String,
}

impl Load {
    fn new(name: &str, longest_line: usize) -> Self {
        let text = fs::read_to_string(fixture(name)).unwrap();
        let mut lines = text.split_inclusive('\n');
        let (first, last) = (lines.next().unwrap().into(), lines.next_back().unwrap().into());
        Self { first, middle: lines.filter(|line| line.len() < longest_line).collect(), last }
    }

    fn write(&self, size: usize, out: &mut impl Write) -> io::Result<()> {
        let middles = std::iter::repeat_n(&self.middle, size / self.middle.len());
        [&self.first].into_iter().chain(middles).chain([&self.last]).try_for_each(|part| out.write_all(part.as_bytes()))
    }

    fn peak_mib(&self, size: usize) -> f64 {
        let mut filter = command(FILTER).stdin(Stdio::piped()).spawn().unwrap();
        self.write(size, filter.stdin.as_mut().unwrap()).unwrap();
        let status = fs::read_to_string(format!("/proc/{}/status", filter.id())).unwrap();
        assert!(filter.wait_with_output().unwrap().status.success());
        let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).unwrap();
        kib.trim().parse::<f64>().unwrap() / 1024.0
    }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/2.1.302").join(name)
}

fn command(words: &[&str]) -> Command {
    let mut command = Command::new(words[0]);
    // Piped, because grep stops at the first match when its output is discarded.
    command.args(&words[1..]).stdout(Stdio::piped());
    command
}

fn seconds(words: &[&str], input: &Path) -> f64 {
    let start = Instant::now();
    let output = command(words).stdin(File::open(input).unwrap()).output().unwrap();
    assert!(output.status.success(), "{words:?} failed");
    start.elapsed().as_secs_f64()
}

/// The median of the filter's time over the peer's. Runs alternate, so that both meet the same noise.
fn ratio(peer: &[&str], input: &Path, pairs: usize) -> f64 {
    let mut ratios: Vec<_> = (0..pairs).map(|_| seconds(FILTER, input) / seconds(peer, input)).collect();
    ratios.sort_by(f64::total_cmp);
    ratios[pairs / 2]
}

fn main() {
    println!("| Load | Time against `grep -c` | `wc -l` | `jq` | Peak memory | At ten times the size |");
    println!("|---|---|---|---|---|---|");
    let loads = [
        ("Long tool results", Load::new("busy.jsonl", usize::MAX)),
        ("Short partial messages", Load::new("busy-partial-messages.jsonl", 2000)),
    ];
    for (name, load) in loads {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        load.write(LOAD_BYTES, &mut file).unwrap();
        let [grep, wc, jq] = [(GREP, 15), (WC, 15), (JQ, 3)].map(|(peer, pairs)| ratio(peer, file.path(), pairs));
        let [peak, larger] = [LOAD_BYTES, 10 * LOAD_BYTES].map(|size| load.peak_mib(size));
        println!("| {name} | {grep:.2}x | {wc:.1}x | 1/{:.0} | {peak:.1} MiB | {larger:.1} MiB |", 1.0 / jq);
    }
    println!("\nStart-up: {:.2}x grep", ratio(GREP, &fixture("plain.jsonl"), 201));
}
