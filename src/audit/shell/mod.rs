//! Turns a shell line into plain data: its commands, which of them surely ran, and which of them
//! its exit status proves. The result depends on the text alone, and on no program but the shell.
//!
//! `parse` makes a `syntax` tree, from a copy of the line that `sanitize` has made safe for the
//! parser. `walk` follows that tree as a shell would. `words` takes quotes off and finds variables,
//! `braces` expands those, and `options` reads the shell's own.

pub mod braces;
mod options;
mod parse;
mod sanitize;
mod syntax;
mod walk;
mod words;

use std::rc::Rc;

pub use options::{InnerShell, is_option, short_options};
pub use parse::ParseCost;
pub use walk::{read, read_inner};
pub use words::{expand_known_variable, find_expansion, split_words, to_glob};

#[derive(Debug, Default)]
pub struct Script {
    /// The script's simple commands at any depth, in the order that they run.
    pub commands: Vec<SimpleCommand>,
    /// The assignments that may outlast their own command, as `A=b` and `export A=b` do.
    pub assignments: Vec<String>,
    /// The moves that last beyond the script. One is sure if an exit status of 0 proves it.
    pub moves: Vec<Move>,
}

#[derive(Debug)]
pub struct SimpleCommand {
    /// The assignments before the command's words.
    pub assignments: Vec<String>,
    /// The command's words without quotes, assignments or redirections. A loop's words are those
    /// that it goes through.
    pub words: Vec<String>,
    /// The words name a program. A loop's do not, and nor do redirections that stand alone or are a
    /// whole group's.
    pub runs_program: bool,
    pub proof: Proof,
    /// The number of the outermost pipeline that the command is in.
    pub pipeline_number: usize,
    /// The moves that may have taken the shell from where the line began to this command.
    pub moves: Vec<Move>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub here_documents: Vec<String>,
    depth: usize,
}

/// What a line proves of one of its parts.
#[derive(Clone, Copy, Debug)]
pub struct Proof {
    /// An exit status of 0 for the line proves that this part ran and succeeded.
    pub determines_status: bool,
    /// Nothing before this part can skip it.
    pub always_runs: bool,
}

/// A `cd`, a `pushd` or a `popd`.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub to: Destination,
    /// The move has worked if what it comes before is reached. Otherwise the shell may have stayed.
    pub is_sure: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// The folder as it was written. Each later command has a copy, so it is shared.
    Path(Rc<str>),
    /// Any folder that the line has been in.
    Earlier,
    Unknown,
}

/// The error for a line that is not valid bash, or is past a limit.
#[derive(Debug)]
pub struct Unparsed;

impl Proof {
    pub const NOTHING: Self = Self {
        determines_status: false,
        always_runs: false,
    };
}

impl SimpleCommand {
    /// Returns each of the command's here-documents, and then its words, joined by spaces.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        let documents = self.here_documents.iter().cloned();
        documents.chain([self.words.join(" ")])
    }
}

/// Whether code that is not parsed may move the shell, to judge by its words.
pub fn may_move(code: &str) -> bool {
    let moves = [
        "cd",
        "pushd",
        "popd",
        "chdir",
        "set-location",
        "push-location",
        "pop-location",
    ];
    let mut words = code.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.any(|word| moves.iter().any(|one| one.eq_ignore_ascii_case(word)))
}

/// Whether a PowerShell line is so plain that it means the same in bash.
pub fn is_plain_powershell(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_alphanumeric() || " _./=:-".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Script, Unparsed> {
        read(text, &mut ParseCost::default())
    }

    /// Asserts each command's program, which is in capitals if it determines the line's status.
    #[track_caller]
    fn assert_programs(cases: &[(&str, &str)]) {
        let show = |command: &SimpleCommand| {
            let program = command.words.first().filter(|_| command.runs_program)?;
            Some(if command.proof.determines_status {
                program.to_uppercase()
            } else {
                program.clone()
            })
        };
        for (text, expected) in cases {
            let line = parse(text).expect(text);
            let programs = Vec::from_iter(line.commands.iter().filter_map(show));
            assert_eq!(programs.join(" "), *expected, "{text}");
        }
    }

    #[test]
    fn the_last_of_a_list_or_pipeline_decides_and_so_does_each_of_a_chain() {
        assert_programs(&[
            ("a; b\nc;\n# d", "a b C"),
            ("a && b 2>&1 | c && d", "A b C D"),
            ("a || b && c", "a b C"),
            ("a && b || c", "a b c"),
            ("a & b", "a B"),
            ("a && b &", "a b"),
            ("(a && b) && time { c; d; }", "A B c D"),
            ("(a && b) | c", "a b C"),
            ("a || exit 1; b || exit; c", "a exit b exit C"),
        ]);
    }

    #[test]
    fn nothing_else_proves_anything() {
        assert_programs(&[
            ("! a | b", "a b"),
            ("if a; then b; else c; fi", "a b c"),
            ("while a; do b; done", "a b"),
            ("for x in $(a); do b; done", "a b"),
            ("case $(a) in x) b ;; esac", "a b"),
            ("f() { a; }", "a"),
            ("x=$(a); b <(c) > `d`", "a c d B"),
            ("set -e; a; b", "set a B"),
            ("a || exit 0; b", "a exit b"),
            ("a && exit $?; b", "a exit b"),
            ("exec a; b", "exec b"),
            ("trap 'exit 0' EXIT; a", "trap a"),
            ("a() { :; }; a", ": a"),
            ("builtin exit 0; a", "builtin a"),
            ("set -n; a", "set a"),
        ]);
    }

    #[test]
    fn pipefail_holds_from_where_it_is_surely_set_in_the_same_shell() {
        assert_programs(&[
            ("set -euo pipefail\na | b", "set A B"),
            ("c && set -o pipefail && (a | b)", "C SET A B"),
            ("a | b && set -o pipefail", "a B SET"),
            ("set -o pipefail; set +o pipefail; a | b", "set set a B"),
            (
                "set -o pipefail; shopt -uo pipefail; a | b",
                "set shopt a B",
            ),
            ("(set -o pipefail); a | b", "set a B"),
            ("set -o pipefail & a | b", "set a B"),
            ("if c; then set -o pipefail; fi; a | b", "c set a B"),
            ("c && set -o pipefail; a | b", "c set a B"),
            ("c || set -o pipefail && a | b", "c set a B"),
            ("set -- -o pipefail; a | b", "set a B"),
        ]);
    }

    #[test]
    fn text_is_no_command_but_a_substitution_counts_wherever_it_is() {
        let markdown = "Call `f({a})`, then `$(g)`.\n".repeat(2000);
        assert_programs(&[
            ("a 'b; $(c)' \"d && e\" \\$f # ; g", "A"),
            ("a <<E\nb \"; c\nE", "A"),
            (&format!("a \"$(b <<'E'\nDon't (\n{markdown}E\n)\""), "b A"),
            ("a $(b $(c <(d))) ${x:-$(e)}", "d c b e A"),
            ("a <<E\n  say \"$(b)\" `c`\nE", "b c A"),
            ("[[ -n x && ! $(a) = b ]]", "a [["),
            ("x=(1 $(a))", "a"),
            ("{ a; } > $(b)", "b A"),
        ]);
    }

    #[test]
    fn what_the_parser_alone_would_misread_is_read_as_bash_reads_it() {
        assert_programs(&[
            ("a | b | c\nd > x", "a b c D"),
            ("a | b | c # note\n(d) > x", "a b c D"),
            ("a\n\\b", "a B"),
            ("a \"b\"#c; d", "a D"),
            ("a == b; c", "a C"),
            ("x=$a/$b", ""),
            ("a `b` `c`  `d` && e", "b c d A E"),
            ("a <<E; b\nEx\n E\nc\nE\nd", "a b D"),
            ("a <<A <<-B | b && c\nA\n\tB", "a B C"),
            ("a '<<E'\nb\nE", "a b E"),
        ]);
        let words = |text| parse(text).unwrap().commands[0].words.join(" ");
        assert_eq!(words("a - 2>&1 b\\\nc s/d$/é/"), "a - bc s/d$/é/");
    }

    #[test]
    fn a_line_is_unparsed_if_any_part_of_it_is_or_it_is_past_a_limit() {
        let deep = |depth| format!("{}a{}", "( ".repeat(depth), " )".repeat(depth));
        for (parsed, unparsed) in [
            ("a \"b\"".into(), "a \"b".into()),
            ("a `b`".into(), "a `b \\`c\\``".into()),
            ("a ${x#b}".into(), "a ${x#$(b)}".into()),
            ("a <<E\nE".into(), "a <<E\nb".into()),
            ("a".repeat(128 << 10), "a".repeat((128 << 10) + 1)),
            (deep(32), deep(33)),
            ("cd a;".repeat(64), "cd a;".repeat(65)),
            ("a|".repeat(3000) + "a", "a|".repeat(60_000) + "a"),
        ] {
            assert!(parse(&parsed).is_ok(), "{parsed:.20}");
            assert!(parse(&unparsed).is_err(), "{unparsed:.20}");
        }
    }

    /// Shows each move of the command `x`, behind a `?` if it is not sure.
    fn moves_before_x(text: &str) -> String {
        let commands = parse(text).unwrap().commands;
        let x = commands
            .iter()
            .find(|one| one.words.starts_with(&["x".into()]));
        let show = |one: &Move| {
            let to = match &one.to {
                Destination::Path(path) => path,
                Destination::Earlier => "-",
                Destination::Unknown => "*",
            };
            format!("{}{to}", if one.is_sure { "" } else { "?" })
        };
        Vec::from_iter(x.unwrap().moves.iter().map(show)).join(" ")
    }

    #[test]
    fn a_move_is_sure_only_for_what_follows_it_through_and() {
        for (text, moves) in [
            ("cd a && b | c && builtin cd d && x", "a d"),
            ("cd a; pushd b && x", "?a b"),
            ("{ c; cd a; } && x", "a"),
            ("{ cd a; c; } && x", "?a"),
            ("cd a || x", "?a"),
            ("c || cd a && x", "?a"),
            ("cd a && c || d && x", "?a"),
            ("! cd a && x", "?a"),
            ("if c; then cd a; fi && x", "?a"),
            ("cd a && (cd b); cd c | d; x $(cd e)", "?a"),
            ("cd a && cd - && popd && x", "a - -"),
            ("cd - && x", "*"),
            ("pushd -n a && x", "?a"),
            ("for n in 1 2; do x; cd a; done", "?*"),
            ("f() { x; }; cd a", "?*"),
            ("f() { cd a; }; cd /b && f && x", "?a /b ?*"),
        ] {
            assert_eq!(moves_before_x(text), moves, "{text}");
        }
    }

    #[test]
    fn a_command_always_runs_if_nothing_before_it_can_skip_it() {
        let always_runs = |text| {
            let mut commands = parse(text).unwrap().commands.into_iter();
            commands
                .find(|one| one.words == ["x"])
                .unwrap()
                .proof
                .always_runs
        };
        let sure = ["a; x; b", "a | x || b", "{ (x); a; }", "(exit); x", "x &"];
        assert_eq!(sure.map(always_runs), [true; 5]);
        let others = [
            "a && x",
            "a || { x; }",
            "if a; then x; fi",
            "f() { x; }",
            "a || exit 1; x",
        ];
        assert_eq!(others.map(always_runs), [false; 5]);
    }
}
