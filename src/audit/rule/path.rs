//! Paths in rules, which match as in `.gitignore`.

use super::glob::PathGlob;
use super::pattern::TextPattern;
use crate::audit::action::NormalizedPath;
use crate::audit::shell::braces;
use crate::error::BadValue;

#[derive(Clone)]
pub struct PathPattern {
    /// The pattern starts with `!`, so it means each path that the rest does not match, except
    /// temporary ones.
    pub is_negated: bool,
    /// The pattern in each of the ways that it can be read.
    readings: Vec<PathGlob>,
    /// The pattern as plain text for a file tool's target, where `*` matches anything.
    as_text: Option<TextPattern>,
}

impl PathPattern {
    pub fn new(pattern: &str) -> Result<Self, BadValue> {
        let rest = pattern.strip_prefix('!').unwrap_or(pattern).trim_start();
        if rest.is_empty() {
            return Err(BadValue::Empty);
        }
        // The backslash of `tests\**` may be Windows's, and brackets a folder's own, as in
        // `app/[id]`.
        let is_sign = |c: char| c == ' ' || (c.is_ascii_punctuation() && c != '/');
        let is_never_in_a_name = |c: char| "[]{} ".contains(c);
        let mut variants = vec![
            with_escapes(rest, is_sign),
            with_escapes(rest, is_never_in_a_name),
        ];
        if !rest.contains(r"\[") {
            variants.push(variants[1].replace('[', r"\["));
        }
        variants.dedup();
        let expand = |glob: &String| match braces::expand(glob) {
            Some(globs) if !glob.contains(r"\{") => globs,
            _ => vec![glob.clone()],
        };
        let (readings, errors): (Vec<_>, Vec<_>) = variants
            .iter()
            .flat_map(expand)
            .map(|glob| PathGlob::new(&glob))
            .partition(Result::is_ok);
        if readings.is_empty()
            && let Some(Err(error)) = errors.first()
        {
            return Err(BadValue::Glob(error.kind().to_string()));
        }
        Ok(Self {
            is_negated: pattern.starts_with('!'),
            readings: readings.into_iter().flatten().collect(),
            as_text: Some(TextPattern::new(rest)),
        })
    }

    pub fn any_but_temporary() -> Self {
        Self {
            is_negated: true,
            readings: Vec::new(),
            as_text: None,
        }
    }

    pub fn matches(&self, path: &NormalizedPath, cwd: &NormalizedPath) -> bool {
        let mut readings = self.readings.iter();
        let rest_matches = readings.any(|reading| reading.matches(path, cwd))
            || (self.as_text.as_ref()).is_some_and(|text| text.matches(path.as_str()));
        if self.is_negated {
            !rest_matches && !path.is_temporary(cwd)
        } else {
            rest_matches
        }
    }

    /// Whether the pattern may match a path: one whose `~` or `*` the shell expands, or one that is
    /// outside the project root.
    pub fn may_match(&self, path: &NormalizedPath, cwd: &NormalizedPath) -> bool {
        let in_home = path.with_likely_home(cwd);
        let may_be_it = |reading: &PathGlob| {
            reading.names_one_of(path, cwd) || reading.may_match_outside(path, cwd)
        };
        self.matches(path, cwd)
            || in_home.is_some_and(|path| self.matches(&path, cwd))
            || (!self.is_negated && self.readings.iter().any(may_be_it))
    }

    /// Whether a matching file may be in `folder`: that is the project root, is above it, or has
    /// the names that the pattern starts with. A `!` makes no difference here.
    pub fn may_be_within(&self, folder: &NormalizedPath, cwd: &NormalizedPath) -> bool {
        let mut folder = folder.with_likely_home(cwd).unwrap_or(folder.clone());
        if folder.name() == "*" {
            folder = folder.join("..");
        }
        let mut readings = self.readings.iter();
        cwd.relative_to(&folder).is_some()
            || readings.any(|reading| reading.may_be_within(&folder, cwd))
    }
}

/// Rewrites the backslashes in `pattern`. One is an escape before a character that `is_escaped`,
/// and otherwise a `/`. Only a glob's own signs keep their escape.
fn with_escapes(pattern: &str, is_escaped: fn(char) -> bool) -> String {
    let mut parts = pattern.split('\\');
    let mut glob = String::from(parts.next().unwrap_or_default());
    for part in parts {
        if !part.starts_with(is_escaped) {
            glob.push('/');
        } else if part.starts_with(['[', ']', '{', '}', '*', '?', ',']) {
            glob.push('\\');
        }
        glob.push_str(part);
    }
    glob
}

#[cfg(test)]
mod tests {
    use super::*;

    type Test = fn(&PathPattern, &NormalizedPath, &NormalizedPath) -> bool;

    fn holds(test: Test, pattern: &str, path: &str) -> bool {
        let cwd = NormalizedPath::of_run(Some("/home/u/p"));
        test(&PathPattern::new(pattern).unwrap(), &cwd.join(path), &cwd)
    }

    /// Asserts each case: a pattern, a path for which `test` holds, and one for which it does not.
    #[track_caller]
    fn assert_tells_apart(test: Test, cases: &[(&str, &str, &str)]) {
        for (pattern, path, other) in cases {
            let found = [path, other].map(|path| holds(test, pattern, path));
            assert_eq!(found, [true, false], "{pattern}");
        }
    }

    #[test]
    fn a_pattern_is_anchored_by_how_it_starts() {
        let paths = [
            "a/b",
            "x/a/b",
            "../q/a/b",
            "/a/b",
            ".claude/worktrees/w/a/b",
        ];
        for (pattern, expected) in [
            ("//a/b", [false, false, false, true, false]),
            ("./a/b", [true, false, false, false, true]),
            ("../q/a", [false, false, true, false, false]),
            ("a/b", [true, true, false, false, true]),
            (".", [true, true, false, false, true]),
            ("!./**", [false, false, true, true, false]),
            ("!/a", [false, true, true, true, false]),
            ("~/a/b", [true; 5]),
            ("b", [true; 5]),
            ("a/", [true; 5]),
        ] {
            let found = paths.map(|path| holds(PathPattern::matches, pattern, path));
            assert_eq!(found, expected, "{pattern}");
        }
    }

    #[test]
    fn a_star_stays_within_a_name_and_a_folder_covers_what_is_in_it() {
        assert_tells_apart(
            PathPattern::matches,
            &[
                ("./*.py", "a.py", "src/a.py"),
                ("./**/*.py", "a.py", "a.pyi"),
                ("./src/**.py", "src/x/a.py", "a.py"),
                ("./src/**", "src", "src.py"),
                ("./src", "src/x/.a", "a/src"),
                (".env", "a/.env", ".env.example"),
                ("*.[ch]", "a.c", "a.o"),
                ("*.{js,ts}", "a.ts", "a.py"),
                ("app/[id]/**", "app/[id]/page.tsx", "app/x/page.tsx"),
                (r"app/\[id\]/**", "app/[id]/page.tsx", "app/i/page.tsx"),
                (r"tests\**", "tests/a", "a"),
                ("a[", "a[", "a"),
                (".env{,.local}", ".env", ".env.test"),
                (r"my\ dir/**", "my dir/a", "my/ dir/a"),
                (r"a\&b", "a&b", "ab"),
                ("//private/tmp/a/**", "/tmp/a/b", "/tmp/b"),
                ("!docs", "a", "/tmp/a"),
            ],
        );
    }

    #[test]
    fn what_a_shell_expands_may_match() {
        assert_tells_apart(
            PathPattern::may_match,
            &[
                (".env", ".env*", "*"),
                ("./a/b.lock", "a/*.lock", "*.lock"),
                ("./a/**", "~/p/a/b", "~/a/b"),
            ],
        );
    }

    #[test]
    fn a_folder_may_hold_the_names_that_a_pattern_starts_with() {
        assert_tells_apart(
            PathPattern::may_be_within,
            &[
                ("tests/**", "*", "build/*"),
                ("src/core/**", "app/src", "src/other"),
                ("*.py", "..", "src"),
                (".github/ci.yml", ".github", "*/ci.yml"),
                ("{src,lib}/core/**", "lib", "app"),
                ("tests/**", "*/a.py", "src/*/a.py"),
                ("src/core/**", "**/a.py", "lib/**/a.py"),
                ("//etc/a", "/etc", "etc"),
            ],
        );
    }

    #[test]
    fn where_the_runs_folder_is_not_known_it_may_be_any() {
        let cwd = NormalizedPath::of_run(None);
        let pattern = PathPattern::new("./a/**").unwrap();
        let found = ["/x/a/b", "a/b", "x/a/b"].map(|path| pattern.matches(&cwd.join(path), &cwd));
        assert_eq!(found, [true, true, false]);
    }
}
