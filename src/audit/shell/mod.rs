//! Turns a shell line into plain data: its commands, and which of them its exit status proves. The
//! result depends on the text alone.
//!
//! `parse` makes a `syntax` tree, from a copy of the line that `sanitize` has made safe for the
//! parser. `walk` follows that tree as a shell would, and looks each command up in `programs`.
//! `words` takes quotes off and finds variables.

pub mod braces;
mod parse;
mod sanitize;
mod syntax;
mod walk;
mod words;

use crate::audit::programs::Program;
pub use words::{expand_known_variable, find_expansion, split_words, to_glob};

#[derive(Debug, Default)]
pub struct Line {
    /// The line's simple commands at any depth, in the order that they run.
    pub commands: Vec<Command>,
    /// The line ends in `grep` or the like, whose exit status of 1 the CLI reports as a success.
    pub ends_in_forgiven: bool,
    /// The folder in which the line leaves the shell.
    pub last_folder: Folder,
}

#[derive(Debug)]
pub struct Command {
    /// The command's words without quotes, assignments or redirections. A loop's words are those
    /// that it goes through.
    pub words: Vec<String>,
    /// The program that the command runs. It is empty for a loop's words, and for redirections that
    /// stand alone or are a whole group's.
    pub program: Program,
    /// An exit status of 0 for the line proves that this command ran and succeeded.
    pub determines_status: bool,
    /// The number of the outermost pipeline that the command is in.
    pub pipeline_number: usize,
    pub folder: Folder,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub here_documents: Vec<String>,
}

/// A folder, given as the operand of each `cd` that led to it from where the line began.
pub type Folder = Vec<String>;

/// The error for a line that is not valid bash, or is past a limit.
#[derive(Debug)]
pub struct Unparsed;

impl Line {
    pub fn parse(text: &str) -> Result<Self, Unparsed> {
        walk::parse_and_walk(text)
    }

    /// Parses a PowerShell line, if it is so plain that it means the same in bash.
    pub fn parse_powershell(text: &str) -> Result<Self, Unparsed> {
        let is_plain = |c: char| c.is_alphanumeric() || " _./=:-".contains(c);
        if text.chars().all(is_plain) {
            Self::parse(text)
        } else {
            Err(Unparsed)
        }
    }
}

impl Command {
    /// Returns the command's words, joined by spaces, and then each of its here-documents.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        let documents = self.here_documents.iter().cloned();
        documents.chain([self.words.join(" ")])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asserts each command's program, which is in capitals if it determines the line's status.
    #[track_caller]
    fn assert_programs(cases: &[(&str, &str)]) {
        let show = |command: &Command| {
            command.program.spellings.first()?;
            let program = &command.words[0];
            Some(if command.determines_status {
                program.to_uppercase()
            } else {
                program.clone()
            })
        };
        for (text, expected) in cases {
            let line = Line::parse(text).expect(text);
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
            ("bash -lc 'a && b' && c", "BASH A B C"),
            ("bash +x -O extglob -c 'a'", "BASH A"),
            ("sudo sh -c 'a' | c", "sudo a C"),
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
            ("bash -nc a", "BASH a"),
            ("xargs sh -c a", "xargs a"),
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
            ("bash -o pipefail -c 'a | b'", "BASH A B"),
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
            ("set -o pipefail; sh -c 'a | b'", "set SH a B"),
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
            ("bash script.sh -c a", "BASH"),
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
        let words = |text| Line::parse(text).unwrap().commands[0].words.join(" ");
        assert_eq!(words("a - 2>&1 b\\\nc s/d$/é/"), "a - bc s/d$/é/");
    }

    #[test]
    fn a_line_is_unparsed_if_any_part_of_it_is_or_it_is_past_a_limit() {
        let deep = |depth| format!("{}a{}", "( ".repeat(depth), " )".repeat(depth));
        for (parsed, unparsed) in [
            ("a \"b\"".into(), "a \"b".into()),
            ("sh -c 'a'".into(), "sh -c 'a ('".into()),
            ("a `b`".into(), "a `b \\`c\\``".into()),
            ("a ${x#b}".into(), "a ${x#$(b)}".into()),
            ("a <<E\nE".into(), "a <<E\nb".into()),
            ("a".repeat(128 << 10), "a".repeat((128 << 10) + 1)),
            (deep(32), deep(33)),
            ("sudo ".repeat(63) + "a", "sudo ".repeat(64) + "a"),
            ("cd a;".repeat(64), "cd a;".repeat(65)),
            ("a|".repeat(3000) + "a", "a|".repeat(60_000) + "a"),
        ] {
            assert!(Line::parse(&parsed).is_ok(), "{parsed:.20}");
            assert!(Line::parse(&unparsed).is_err(), "{unparsed:.20}");
        }
    }

    #[test]
    fn only_the_last_command_written_is_forgiven() {
        let is_forgiven = |text| Line::parse(text).unwrap().ends_in_forgiven;
        let forgiven = ["a && git -C x diff", "a | grep $(b)", "(a && [ -f x ])"];
        assert_eq!(forgiven.map(is_forgiven), [true; 3]);
        let others = ["grep x && a", "a $(grep x)", "git log"];
        assert_eq!(others.map(is_forgiven), [false; 3]);
    }

    #[test]
    fn a_folder_lasts_until_its_subshell_ends() {
        for (text, folder) in [
            ("cd a && cd b; (cd c); cd d | x; x $(cd e)", "a b"),
            ("cd a; pushd b; popd; cd c; cd -", "a"),
            ("cd a; builtin cd /b; cd c", "/b c"),
            ("cd a; popd", "$OLDPWD"),
        ] {
            assert_eq!(Line::parse(text).unwrap().last_folder.join(" "), folder);
        }
    }
}
