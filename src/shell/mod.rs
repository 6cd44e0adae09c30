//! A shell line's text to plain data: its commands, which of them its exit status proves, and what
//! each writes. The result depends on the text alone.
//!
//! `parse` makes a `syntax` tree, from a copy of the line that `respell` has made safe for the
//! parser. `walk` follows that tree as a shell would. `forms` finds the command behind a path or a
//! wrapper, `effect` what it does to files, and `runner` which of its words choose its work. All
//! that is known of particular programs is in the tables of `words`.

mod arguments;
mod effect;
mod forms;
mod parse;
mod respell;
pub mod runner;
mod syntax;
mod walk;
#[rustfmt::skip]
mod words;

pub use arguments::{letters, split_words};
pub use effect::{Effect, has_rewriter};
pub use forms::Form;

#[derive(Debug, Default)]
pub struct Line {
    /// Its simple commands at any depth, in the order that they run.
    pub commands: Vec<Command>,
    /// The CLI takes an exit status of 1 for no error where a line ends in `grep` or the like.
    pub ends_in_forgiven: bool,
    /// Where it leaves the shell.
    pub last_folder: Folder,
}

#[derive(Debug)]
pub struct Command {
    /// Without quotes, assignments or redirections. For a loop, those that it goes through.
    pub words: Vec<String>,
    /// The ways to name it, from the one written to the one behind every wrapper. There are none
    /// where no program runs: for a loop's words, and for redirections that stand alone or are a
    /// whole group's.
    pub forms: Vec<Form>,
    /// An exit status of 0 for the line proves that this ran and succeeded.
    pub decides: bool,
    /// The number of the outermost pipeline that it is in.
    pub step: usize,
    pub folder: Folder,
    /// What its program does, apart from these redirections.
    pub effect: Effect,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub here_documents: Vec<String>,
}

/// Where `cd` has led.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Folder {
    /// The way there starts at a folder that is not spelt out, rather than where the line did.
    pub is_from_unknown: bool,
    /// The operand of each `cd` since then.
    pub way: Vec<String>,
}

/// A line, or a part of one, is not valid bash or is past a limit.
#[derive(Debug)]
pub struct Unread;

impl Line {
    pub fn read(text: &str) -> Result<Self, Unread> {
        walk::read(text)
    }

    /// The plainest lines mean the same in PowerShell as in bash.
    pub fn read_powershell(text: &str) -> Result<Self, Unread> {
        let is_plain = |c: char| c.is_alphanumeric() || " _./=:-".contains(c);
        if text.chars().all(is_plain) {
            Self::read(text)
        } else {
            Err(Unread)
        }
    }

    /// Each pipeline, with all that is nested in it.
    pub fn steps(&self) -> impl Iterator<Item = &[Command]> {
        self.commands.chunk_by(|one, next| one.step == next.step)
    }
}

impl Command {
    /// Whether it starts with these words, such as `git push`, in any of its forms.
    pub fn is(&self, program: &str) -> bool {
        self.forms.iter().any(|form| form.is(program))
    }

    /// It has no program, or one that only leads up to other commands.
    pub fn is_filler(&self) -> bool {
        let written = self.forms.first();
        written.is_none_or(|form| form.is_any(words::FILLERS))
    }

    /// Its words, joined by spaces, and each of its here-documents.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        let documents = self.here_documents.iter().cloned();
        documents.chain([self.words.join(" ")])
    }
}

/// Whether a path is known without running anything.
pub fn is_spelt_out(path: &str) -> bool {
    let path = below_home(path).unwrap_or(path);
    !path.contains(['$', '`']) && !path.contains("{}")
}

/// What follows a `~` or `$HOME` at the start of a path.
pub fn below_home(path: &str) -> Option<&str> {
    let homes = ["~", "$HOME", "${HOME}"];
    let rest = homes.iter().find_map(|home| path.strip_prefix(home))?;
    (rest.is_empty() || rest.starts_with('/')).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each command's program, in capitals if it decides.
    #[track_caller]
    fn assert_programs(cases: &[(&str, &str)]) {
        let show = |command: &Command| {
            let program = &command.forms.first()?.words[0];
            Some(if command.decides {
                program.to_uppercase()
            } else {
                program.clone()
            })
        };
        for (text, expected) in cases {
            let line = Line::read(text).expect(text);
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
            ("xargs sh -c a", "XARGS a"),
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
            ("a <<E; b\nEx\n E\nc\nE\nd", "a b D"),
            ("a <<A <<-B | b && c\nA\n\tB", "a B C"),
            ("a '<<E'\nb\nE", "a b E"),
        ]);
        let words = |text| Line::read(text).unwrap().commands[0].words.join(" ");
        assert_eq!(words("a - 2>&1 b\\\nc s/d$/é/"), "a - bc s/d$/é/");
    }

    #[test]
    fn a_line_is_unread_if_any_part_of_it_is_or_it_is_past_a_limit() {
        let deep = |depth| format!("{}a{}", "( ".repeat(depth), " )".repeat(depth));
        let copy = |files| format!("cp {}{}/", "a ".repeat(files), "b".repeat(50_000));
        for (read, unread) in [
            ("a \"b\"".into(), "a \"b".into()),
            ("sh -c 'a'".into(), "sh -c 'a ('".into()),
            ("a `b`".into(), "a `b \\`c\\``".into()),
            ("a ${x#b}".into(), "a ${x#$(b)}".into()),
            ("a <<E\nE".into(), "a <<E\nb".into()),
            ("a".repeat(128 << 10), "a".repeat((128 << 10) + 1)),
            (deep(32), deep(33)),
            (copy(100), copy(1000)),
            ("cd a;".repeat(64), "cd a;".repeat(65)),
            ("a|".repeat(3000) + "a", "a|".repeat(60_000) + "a"),
        ] {
            assert!(Line::read(&read).is_ok(), "{read:.20}");
            assert!(Line::read(&unread).is_err(), "{unread:.20}");
        }
    }

    #[test]
    fn only_the_last_command_written_is_forgiven() {
        let is_forgiven = |text| Line::read(text).unwrap().ends_in_forgiven;
        let forgiven = ["a && git -C x diff", "a | grep $(b)", "(a && [ -f x ])"];
        assert_eq!(forgiven.map(is_forgiven), [true; 3]);
        let others = ["grep x && a", "a $(grep x)", "git log"];
        assert_eq!(others.map(is_forgiven), [false; 3]);
    }

    #[test]
    fn a_folder_lasts_until_its_subshell_ends() {
        for (text, way) in [
            ("cd a && cd b; (cd c); cd d | x; x $(cd e)", "a b"),
            ("cd a; pushd b; popd; cd c; cd -", "a"),
            ("cd a; cd \"$x\"; cd b", "b"),
        ] {
            assert_eq!(Line::read(text).unwrap().last_folder.way.join(" "), way);
        }
    }
}
