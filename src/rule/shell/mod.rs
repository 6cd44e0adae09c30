//! The commands of a shell line, and what its exit status proves of each.
//!
//! `walk` goes through the tree that the parser makes, within the `limits`. `forms` finds the
//! command behind a path or a wrapper, and `words` takes the quotes off.

mod forms;
mod limits;
mod walk;
mod words;

pub use forms::Form;
pub use words::unquote;

#[derive(Debug, Default)]
pub struct Line {
    /// Its simple commands at any depth, in the order written.
    pub commands: Vec<Command>,
    /// The parts that could not be read, which may be all of it.
    pub unread: Vec<String>,
    /// The CLI takes an exit status of 1 for no error where a line ends in `grep` or the like.
    pub ends_in_forgiven: bool,
}

#[derive(Debug)]
pub struct Command {
    /// The ways to name it, from the one written to the one behind every wrapper.
    pub forms: Vec<Form>,
    /// An exit status of 0 for the line proves that this ran and succeeded.
    pub decides: bool,
    /// It rises at each `&&`, `||`, `;`, `&` and newline.
    pub step: usize,
    /// It is `cd`, `echo` or `true`, or a shell whose own commands are listed.
    pub is_filler: bool,
}

impl Line {
    pub fn read(text: &str) -> Self {
        limits::read_within(text, walk::read).unwrap_or_else(|| Self::unread(text))
    }

    fn unread(text: &str) -> Self {
        Self {
            unread: vec![text.into()],
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each command's program, in capitals if it decides.
    fn programs(text: &str) -> String {
        let line = Line::read(text);
        assert_eq!(line.unread, [""; 0], "{text}");
        let show = |command: &Command| {
            let program = &command.forms[0].words[0];
            if command.decides {
                program.to_uppercase()
            } else {
                program.clone()
            }
        };
        Vec::from_iter(line.commands.iter().map(show)).join(" ")
    }

    #[track_caller]
    fn assert_programs(cases: &[(&str, &str)]) {
        for (text, expected) in cases {
            assert_eq!(programs(text), *expected, "{text}");
        }
    }

    #[test]
    fn the_last_of_a_list_or_pipeline_decides_and_so_does_each_of_a_chain() {
        assert_programs(&[
            ("a; b\nc;\n# d", "a b C"),
            ("a | b", "a B"),
            ("a && b | c && d", "A b C D"),
            ("a || b && c", "a b C"),
            ("a && b || c", "a b c"),
            ("a & b", "a B"),
            ("a && b &", "a b"),
            ("(a && b) && { c; time d; }", "A B c D"),
            ("(a && b) | c", "a b C"),
            ("bash -lc 'a && b' && c", "BASH A B C"),
            ("bash +x -O extglob -c 'a'", "BASH A"),
            ("sudo sh -c 'a' | c", "sudo a C"),
        ]);
    }

    #[test]
    fn nothing_else_proves_anything() {
        assert_programs(&[
            ("! a", "a"),
            ("if a; then b; else c; fi", "a b c"),
            ("while a; do b; done", "a b"),
            ("for x in $(a); do b; done", "a b"),
            ("case $(a) in x) b ;; esac", "a b"),
            ("f() { a; }", "a"),
            ("x=$(a); b <(c) > `d`", "a B c d"),
            ("set -e; a; b", "set a B"),
            ("a || exit 0; b", "a exit b"),
            ("a || exit 1; b", "a exit B"),
        ]);
    }

    #[test]
    fn pipefail_holds_from_where_it_is_surely_set_in_the_same_shell() {
        assert_programs(&[
            ("set -euo pipefail\na | b", "set A B"),
            ("set -o pipefail && (a | b)", "SET A B"),
            ("bash -o pipefail -c 'a | b'", "BASH A B"),
            ("a | b && set -o pipefail", "a B SET"),
            ("set -o pipefail; set +o pipefail; a | b", "set set a B"),
            ("(set -o pipefail); a | b", "set a B"),
            ("set -o pipefail & a | b", "set a B"),
            ("if c; then set -o pipefail; fi; a | b", "c set a B"),
            ("c || set -o pipefail; a | b", "c set a B"),
            ("set -o pipefail; sh -c 'a | b'", "set SH a B"),
            ("set -- -o pipefail; a | b", "set a B"),
        ]);
    }

    #[test]
    fn text_is_no_command() {
        assert_programs(&[
            ("a 'b; $(c)' \"d && e\" \\$f # ; g", "A"),
            ("a <<E\nb \"; c\nE", "A"),
            ("a <<'E'\n$(b) `c`\nE", "A"),
            ("a \"$(b <<'E'\nDon't (\nc\nE\n)\"", "A b"),
            ("bash script.sh -c a", "BASH"),
        ]);
    }

    #[test]
    fn a_substitution_counts_wherever_it_is() {
        assert_programs(&[
            ("a $(b $(c $(d $(e <(f)))))", "A b c d e f"),
            ("a ${x:-$(b)}", "A b"),
            ("a <<E\nsay \"$(b)\" \\\"; c\nE", "A b"),
            ("[[ -n x && ! $(a) = `b` ]]", "a b"),
            ("(( $(a) > 1 ))", "a"),
            ("x=(1 $(a))", "a"),
            ("{ a; } > $(b)", "A b"),
            ("a $((b; c) | d)", "A b c d"),
        ]);
    }

    #[test]
    fn what_cannot_be_read_is_kept_as_text() {
        let whole = Line::read("a \"b");
        assert_eq!(
            (whole.commands.len(), whole.unread),
            (0, vec!["a \"b".into()])
        );
        let part = Line::read("sh -c 'a (' && b");
        assert_eq!((part.commands.len(), part.unread), (2, vec!["a (".into()]));
        assert_eq!(Line::read("a `b \\`c\\``").unread, ["`b \\`c\\``"]);
    }

    #[test]
    fn only_the_last_command_written_is_forgiven() {
        let is_forgiven = |text| Line::read(text).ends_in_forgiven;
        let forgiven = ["a && git -C x diff", "a | grep $(b)", "(a && [ -f x ])"];
        assert_eq!(forgiven.map(is_forgiven), [true; 3]);
        let others = ["grep x && a", "a $(grep x)", "git log"];
        assert_eq!(others.map(is_forgiven), [false; 3]);
    }
}
