//! Times the filter beside the tools it replaces. Run it with `cargo bench --bench speed`; it needs
//! Linux and `jq`.
//!
//! Each load is a recording repeated to 200 MB. The first is shaped like real logs, with about two
//! thirds tool results and a quarter replies, and is the one to tune on. On a shared machine the
//! filter has slow spells that `grep` does not, so each ratio is of best times.

#[path = "../support/mod.rs"]
mod support;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use ordered_json::json;

use support::events::*;
use support::{fixtures, forms};

const FILTER: &[&str] = &[
    env!("CARGO_BIN_EXE_cc-last-result"),
    "--summary",
    "--require-no-denials",
    "--forbid",
    "fork",
];
const GREP: &[&str] = &["grep", "-c", r#""type":"result""#];
const JQ: &[&str] = &["jq", "-r", r#"select(.type=="result").result"#];
const WC: &[&str] = &["wc", "-l"];

const LOAD_BYTES: usize = 200_000_000;

enum Load {
    /// A recording repeated under new session ids, with this before each line.
    ManyRuns(&'static str, &'static str),
    /// A recording whose middle is repeated, without its lines of this length or more.
    OneLongRun(&'static str, usize),
}

impl Load {
    fn write(&self, size: usize, out: &mut impl Write) -> io::Result<()> {
        let (Self::ManyRuns(name, _) | Self::OneLongRun(name, _)) = self;
        let text = fs::read_to_string(fixtures::path(name))?;
        let mut lines = text.split_inclusive('\n');
        match self {
            Self::ManyRuns(_, prefix) => {
                let run = String::from_iter(lines.flat_map(|line| [prefix, line]));
                let id = run
                    .split(r#""session_id":""#)
                    .nth(1)
                    .unwrap()
                    .split('"')
                    .next()
                    .unwrap();
                (0..size / run.len()).try_for_each(|n| {
                    out.write_all(run.replace(id, &format!("{n:036}")).as_bytes())
                })
            }
            Self::OneLongRun(_, longest) => {
                let (first, last) = (lines.next().unwrap(), lines.next_back().unwrap());
                let middle = String::from_iter(lines.filter(|line| line.len() < *longest));
                let middles = std::iter::repeat_n(middle.as_str(), size / middle.len());
                [first]
                    .into_iter()
                    .chain(middles)
                    .chain([last])
                    .try_for_each(|part| out.write_all(part.as_bytes()))
            }
        }
    }

    fn peak_mib(&self, size: usize) -> f64 {
        let mut filter = command(FILTER).stdin(Stdio::piped()).spawn().unwrap();
        self.write(size, filter.stdin.as_mut().unwrap()).unwrap();
        let status = fs::read_to_string(format!("/proc/{}/status", filter.id())).unwrap();
        assert!(filter.wait_with_output().unwrap().status.success());
        let kib = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))
            .unwrap();
        kib.trim().parse::<f64>().unwrap() / 1024.0
    }
}

fn command(words: &[&str]) -> Command {
    let mut command = Command::new(words[0]);
    // Piped, because grep stops at the first match when its output is discarded.
    command.args(&words[1..]).stdout(Stdio::piped());
    command
}

fn seconds(words: &[&str], input: &Path) -> f64 {
    let start = Instant::now();
    let output = command(words)
        .stdin(File::open(input).unwrap())
        .output()
        .unwrap();
    assert!(output.status.success(), "{words:?} failed");
    start.elapsed().as_secs_f64()
}

fn ratio(peer: &[&str], input: &Path, pairs: usize) -> f64 {
    best_ratio(pairs, || [FILTER, peer].map(|words| seconds(words, input)))
}

/// The best time of the first over that of the second. They alternate, so that both meet the same
/// noise.
fn best_ratio(pairs: usize, time_both: impl Fn() -> [f64; 2]) -> f64 {
    let times = Vec::from_iter((0..pairs).map(|_| time_both()));
    let best = |side: usize| {
        times
            .iter()
            .map(|pair| pair[side])
            .fold(f64::INFINITY, f64::min)
    };
    best(0) / best(1)
}

/// The many runs again, as a folder of files.
fn time_folder() {
    const FILES: usize = 100;
    let folder = tempfile::tempdir().unwrap();
    let names =
        Vec::from_iter((0..FILES).map(|n| format!("{}/{n}.jsonl", folder.path().display())));
    for name in &names {
        let load = Load::ManyRuns("2.1.358/workday.jsonl", "");
        load.write(LOAD_BYTES / FILES, &mut File::create(name).unwrap())
            .unwrap();
    }
    let names = Vec::from_iter(names.iter().map(String::as_str));
    let time = |words: &[&str]| seconds(&[words, &names].concat(), Path::new("/dev/null"));
    let ratio = best_ratio(15, || [FILTER, GREP].map(time));
    println!("\nA folder of {FILES} logs: {ratio:.2}x grep");
}

/// They read every call's result, and every shell line.
fn time_gates_on_calls() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let load = Load::ManyRuns("2.1.358/workday.jsonl", "");
    load.write(LOAD_BYTES, &mut file).unwrap();
    let gated = [FILTER, &["--forbid-call", "git push,Edit(secrets/**)"]].concat();
    let ratio = best_ratio(15, || {
        [&gated, FILTER].map(|words| seconds(words, file.path()))
    });
    println!("With gates on calls: {ratio:.2}x the time without");
}

/// One run that starts `count` background subagents, and then hears of each in a turn of its own.
fn many_subagents(count: usize) -> Vec<u8> {
    let mut starts = vec![init()];
    let mut ends = Vec::new();
    for n in 0..count {
        let call_id = format!("call{n}");
        let task_id = format!("task{n}");
        let launched = json!({"tool_use_result": {"agentId": task_id}});
        starts.push(asks_for(&call_id, "Explore"));
        starts.push(task(
            &task_id,
            "local_agent",
            json!({"tool_use_id": call_id}),
        ));
        starts.push(with(tool_result(&call_id, false, "Launched."), launched));
        ends.push(child_of(&call_id, says("Nothing here.")));
        ends.extend([
            notification(&task_id, "completed"),
            init(),
            says("Noted."),
            result("Noted."),
        ]);
    }
    starts.extend([says("Waiting."), result("Waiting.")]);
    forms::lines(&[starts, ends].concat())
}

/// Ten times the subagents should take ten times as long, whatever is watching.
fn time_many_subagents() {
    let [few, many] = [2_000, 20_000].map(|count| {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&many_subagents(count)).unwrap();
        file
    });
    println!("\n20,000 background subagents against 2,000:");
    for watching in ["--progress=never", "--progress=always", "--trace"] {
        let filter = [FILTER, &[watching]].concat();
        let growth = best_ratio(15, || {
            [&many, &few].map(|file| seconds(&filter, file.path()))
        });
        println!("  {growth:.1}x with {watching}");
    }
}

fn main() {
    println!(
        "| Load | Time against `grep -c` | `wc -l` | `jq` | Peak memory | At ten times the size |"
    );
    println!("|---|---|---|---|---|---|");
    let loads = [
        (
            "Many runs, in real proportions",
            Load::ManyRuns("2.1.358/workday.jsonl", ""),
        ),
        (
            "The same behind timestamps",
            Load::ManyRuns("2.1.358/workday.jsonl", "2026-10-18T01:46:07.1234567Z "),
        ),
        (
            "One run of long tool results",
            Load::OneLongRun("2.1.302/busy.jsonl", usize::MAX),
        ),
        (
            "One run of partial messages",
            Load::OneLongRun("2.1.302/busy-partial-messages.jsonl", 2000),
        ),
    ];
    for (name, load) in loads {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        load.write(LOAD_BYTES, &mut file).unwrap();
        let [grep, wc] = [GREP, WC].map(|peer| ratio(peer, file.path(), 15));
        let jq = match load {
            Load::ManyRuns(_, prefix) if !prefix.is_empty() => "cannot read it".into(),
            _ => format!("1/{:.0}", 1.0 / ratio(JQ, file.path(), 3)),
        };
        let [peak, larger] = [LOAD_BYTES, 10 * LOAD_BYTES].map(|size| load.peak_mib(size));
        println!("| {name} | {grep:.2}x | {wc:.1}x | {jq} | {peak:.1} MiB | {larger:.1} MiB |");
    }
    time_folder();
    time_gates_on_calls();
    time_many_subagents();
    println!(
        "\nStart-up: {:.2}x grep",
        ratio(GREP, &fixtures::path("2.1.302/plain.jsonl"), 201)
    );
}
