//! Many files at once, which are read side by side but must not look it.

use std::io::{BufRead, BufReader};

use crate::fixtures;
use crate::harness::{command, run};

#[test]
fn the_output_is_as_if_each_file_were_read_in_turn() {
    let mut names = fixtures::names();
    names.insert(3, "no-such-file".into());
    names.insert(9, "-".into());
    let (names, stdin) = (names.join(" "), fixtures::bytes("fork"));
    for args in [
        "-s -v --require-no-denials",
        "--each-session -j",
        "--calls --forbid-call pytest",
    ] {
        let side_by_side = run(&format!("{args} {names}"), &stdin);
        // Progress is live, and so keeps to one file at a time. Its own lines start with a time.
        let mut in_turn = run(&format!("{args} --progress always {names}"), &stdin);
        let is_progress = |line: &&str| line.starts_with("cc-last-result: 0:");
        assert!(in_turn.stderr.lines().any(|line| is_progress(&line)));
        let lines = in_turn.stderr.split_inclusive('\n');
        in_turn.stderr = lines.filter(|line| !is_progress(line)).collect();
        assert!(side_by_side == in_turn, "{args}");
        assert_eq!(side_by_side.code, 2);
    }
}

#[test]
fn a_files_output_does_not_wait_for_a_later_one() {
    let args = "-g file 2.1.302/plain.jsonl - 2.1.302/fork.jsonl";
    let mut filter = command(args).spawn().unwrap();
    let mut lines = BufReader::new(filter.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "2.1.302/plain.jsonl");
    drop(filter.stdin.take());
    assert_eq!(Vec::from_iter(lines), ["-", "2.1.302/fork.jsonl"]);
    assert_eq!(filter.wait().unwrap().code(), Some(4));
}

#[test]
#[cfg(unix)]
fn a_named_pipe_is_not_opened_before_its_turn() {
    let sandbox = crate::sandbox::Sandbox::replaying(&[]);
    sandbox.write("run", &fixtures::bytes("plain"));
    let ran = sandbox.run(
        "mkfifo one two
        cc-last-result -g file,status one two > out &
        { touch opened; cat run; } > two &
        # This returns only once the filter has opened the first.
        exec 3> one
        /bin/sleep 0.3
        if [ -e opened ]; then echo early; fi
        cat run >&3; exec 3>&-; wait; cat out",
    );
    assert_eq!(ran.stdout, "one\tok\ntwo\tok\n");
}
