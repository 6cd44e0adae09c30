//! The walk over a shell line survives any text, and agrees with what `bash` really does.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use crate::audit::action::{Folders, Line};
use crate::properties::seeded;

const PIECES: &[&str] = &[
    " ",
    " ",
    "\n",
    ";",
    ";;",
    "&",
    "&&",
    "|",
    "||",
    "|&",
    "!",
    "(",
    ")",
    "((",
    "))",
    "{ ",
    " }",
    "{a,",
    "}",
    "[",
    "]",
    "[[ ",
    " ]]",
    "=~",
    "$",
    "$(",
    "$((",
    "${",
    "${a:-",
    "$[",
    "$'",
    "$\"",
    "`",
    "\\",
    "'",
    "\"",
    "<",
    ">",
    "<(",
    "2>&",
    "-",
    "<<E\n",
    "<<'E'",
    "\nE\n",
    "<<<",
    "#",
    "a",
    "a=",
    "a=(",
    "é",
    "結",
    "\\x",
    "\\u",
    "0",
    "@(",
    "if ",
    "then ",
    "else ",
    "fi",
    "while ",
    "for a in ",
    "for ((",
    "do ",
    "done",
    "case a in ",
    "esac",
    "function ",
    "coproc ",
    "time ",
    "sh -c ",
    "sudo -u ",
    "git -C ",
    "python -m ",
    "uv run ",
    "set -o pipefail",
    "exit 0",
    "cd a",
    "cd -",
    "f() ",
];

#[test]
fn any_text_is_unparsed_or_gives_commands_that_have_words_in_steps_that_rise() {
    let cases = 80 * seeded().cases;
    let with_commands = Cell::new(0);
    let mut runner = TestRunner::new(ProptestConfig { cases, ..seeded() });
    let outcome = runner.run(&vec(select(PIECES), 0..14), |pieces| {
        let commands = Line::read(&pieces.concat(), &Folders::Unknown)
            .unwrap_or_default()
            .commands;
        let mut spellings = commands
            .iter()
            .flat_map(|command| &command.program.spellings);
        prop_assert!(spellings.all(|spelling| !spelling.words.is_empty()));
        prop_assert!(commands.is_sorted_by_key(|command| command.syntax.pipeline_number));
        with_commands.set(with_commands.get() + u32::from(!commands.is_empty()));
        Ok(())
    });
    outcome.unwrap();
    // An unparsed line has no commands, and so would pass whatever the walk did.
    assert!(with_commands.get() > cases / 20, "{with_commands:?}");
}

#[cfg(unix)]
mod against_bash {
    use std::process::Command;

    use super::*;

    /// Each of the two says that it ran, and under which number.
    const PRELUDE: &str = "exec 3>&2 2>/dev/null
        good() { echo \"good $1\" >&3; }; bad() { echo \"bad $1\" >&3; return 1; }
        export -f good bad";

    const ONE_PART: &[&str] = &[
        "( A )",
        "{ A; }",
        "{ ! ( A ); }",
        "{ { A; } & }",
        "{ time { A; }; }",
        "x=$( A )",
        ": \"$( A )\"",
        ": ${x:-$( A )}",
        "[[ -z $( A ) ]]",
        ": $(( 1 + $( A; echo 1 ) ))",
        "for x in 1; do A; done",
        "case x in x) A ;; esac",
        "bash -c QUOTED",
        "{ A; } 2>&1",
        "{ { A; } <<'E'\nbad 0\nE\n}",
    ];
    const TWO_PARTS: &[&str] = &[
        "A; B",
        "A\nB",
        "A && B",
        "A && B",
        "A || B",
        "A | B",
        "A | B",
        "if A; then B; fi",
        "while A; do B; break; done",
    ];

    fn lines() -> impl Strategy<Value = String> {
        let commands = [
            "good N",
            "good N",
            "good N",
            "good N >&2",
            "bad N",
            "bad N",
            "{ set +o pipefail; }",
            "{ set -o pipefail; }",
            "{ exit; }",
        ];
        let line = select(commands.to_vec())
            .prop_map(String::from)
            .prop_recursive(4, 16, 2, |part| {
                let one = (select(ONE_PART), part.clone()).prop_map(|(shape, a)| {
                    let quoted = format!("'{}'", a.replace('\'', r"'\''"));
                    shape.replace('A', &a).replace("QUOTED", &quoted)
                });
                let two = (select(TWO_PARTS), part.clone(), part);
                prop_oneof![
                    one,
                    two.prop_map(|(shape, a, b)| shape.replace('A', &a).replace('B', &b))
                ]
            });
        (select(vec!["", "set -o pipefail; "]), line).prop_map(|(start, line)| {
            let mut text = String::from(start);
            for (number, piece) in line.split('N').enumerate() {
                if number > 0 {
                    text += &number.to_string();
                }
                text += piece;
            }
            text
        })
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn all_that_runs_is_found_and_what_decides_did_succeed(text in lines()) {
            let output = Command::new("bash").args(["-c", &format!("{PRELUDE}\n{text}")]).output().unwrap();
            let ran = String::from_utf8(output.stderr).unwrap();
            let line = Line::read(&text, &Folders::Unknown).unwrap();
            for command in ran.lines() {
                prop_assert!(line.commands.iter().any(|found| found.syntax.words.join(" ") == command), "{command}");
            }
            for command in line.commands.iter().filter(|command| command.syntax.proof.determines_status && output.status.success()) {
                let command = &command.syntax.words.join(" ");
                prop_assert!(!command.starts_with("bad"), "{command}");
                prop_assert!(!command.starts_with("good") || ran.lines().any(|one| one == command), "{command}");
            }
        }
    }
}
