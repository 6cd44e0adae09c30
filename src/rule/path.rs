//! Paths in rules, which match as in `.gitignore`.

use globset::{GlobBuilder, GlobMatcher};

use super::pattern::TextPattern;
use crate::action::Place;
use crate::claude::names::Wildcard;
use crate::error::BadValue;

/// Where the CLI makes worktrees, each of which stands for the run's folder.
const WORKTREES: &str = ".claude/worktrees/";

/// Of the folders that may be a run's own where that is not known. Each takes a match.
const MOST_LEVELS: usize = 64;

#[derive(Clone)]
pub struct PathPattern {
    /// It means each path that the rest does not match, scratch aside.
    pub is_negated: bool,
    /// The pattern is taken in each of several ways.
    readings: Vec<Reading>,
    /// As on a file tool's target, where `*` is any text.
    as_text: Option<TextPattern>,
}

#[derive(Clone)]
struct Reading {
    base: Base,
    /// It may start at any depth under its base.
    floats: bool,
    /// Its names after any `..`.
    names: Vec<String>,
    glob: GlobMatcher,
}

#[derive(Clone, Copy)]
enum Base {
    Root,
    /// The run's own folder, or the one so many levels above it.
    Folder {
        levels_up: usize,
    },
}

impl PathPattern {
    pub fn new(pattern: &str) -> Result<Self, BadValue> {
        let rest = pattern.strip_prefix('!').unwrap_or(pattern).trim_start();
        if rest.is_empty() {
            return Err(BadValue::Empty);
        }
        // The backslash of `tests\**` may be Windows's, and brackets a folder's own, as in
        // `app/[id]`.
        let mut spellings = vec![with_escapes(rest, "[]{}*?"), with_escapes(rest, "[]{}")];
        if !rest.contains(r"\[") {
            spellings.push(spellings[1].replace('[', r"\["));
        }
        spellings.dedup();
        let (readings, errors): (Vec<_>, Vec<_>) = spellings
            .iter()
            .map(|one| Reading::new(one))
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

    pub fn any_but_scratch() -> Self {
        Self {
            is_negated: true,
            readings: Vec::new(),
            as_text: None,
        }
    }

    pub fn matches(&self, place: &Place, cwd: &Place) -> bool {
        let mut readings = self.readings.iter();
        let rest_matches = readings.any(|reading| reading.matches(place, cwd))
            || (self.as_text.as_ref()).is_some_and(|text| text.matches(place.as_str()));
        if self.is_negated {
            !rest_matches && !place.is_scratch(cwd)
        } else {
            rest_matches
        }
    }

    /// For a path in a shell line, whose `~` or `*` the shell expands.
    pub fn may_match(&self, place: &Place, cwd: &Place) -> bool {
        let in_home = place.with_likely_home(cwd);
        let mut readings = self.readings.iter().filter(|_| !self.is_negated);
        self.matches(place, cwd)
            || in_home.is_some_and(|place| self.matches(&place, cwd))
            || readings.any(|reading| reading.names_one_of(place, cwd))
    }

    /// Whether `folder` holds, or is, the names that the pattern starts with.
    pub fn may_be_within(&self, folder: &Place, cwd: &Place) -> bool {
        let folder = &folder.with_likely_home(cwd).unwrap_or(folder.clone());
        let mut readings = self.readings.iter().filter(|_| !self.is_negated);
        readings.any(|reading| reading.may_be_within(folder, cwd))
    }
}

/// A backslash is an escape before one of the `escaped` characters, and otherwise a `/`.
fn with_escapes(pattern: &str, escaped: &str) -> String {
    let mut parts = pattern.split('\\');
    let mut glob = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let is_escape = part.starts_with(|c| escaped.contains(c));
        glob.push(if is_escape { '\\' } else { '/' });
        glob.push_str(part);
    }
    glob
}

impl Reading {
    fn new(pattern: &str) -> Result<Self, globset::Error> {
        let mut names =
            Vec::from_iter(pattern.split('/').filter(|name| !matches!(*name, "" | ".")));
        let levels_up = names.iter().take_while(|name| **name == "..").count();
        names.drain(..levels_up);
        let folder = Base::Folder { levels_up };
        let (base, floats) = match pattern.trim_end_matches('/').split_once('/') {
            _ if pattern.starts_with("//") => (Base::Root, false),
            _ if names.is_empty() => (folder, false),
            Some(("" | "." | "..", _)) => (folder, false),
            Some(("~", _)) => {
                names.remove(0);
                (Base::Root, true)
            }
            Some(_) => (folder, true),
            None => (Base::Root, true),
        };
        let mut glob = String::from(if floats { "**/" } else { "" });
        for name in &names {
            // The library takes `**` only as a whole name.
            if name.starts_with("**") && *name != "**" {
                glob += "**/";
            }
            glob += name;
            glob += "/";
        }
        // A folder covers what is in it.
        glob += "**";
        let mut glob = GlobBuilder::new(&glob);
        let glob = glob.literal_separator(true).backslash_escape(true);
        Ok(Self {
            base,
            floats,
            names: names.into_iter().map(String::from).collect(),
            glob: glob.build()?.compile_matcher(),
        })
    }

    fn matches(&self, place: &Place, cwd: &Place) -> bool {
        let matches = |way: &str| self.glob.is_match(format!("{way}/"));
        let whole = place.as_str();
        match self.base {
            Base::Root => matches(whole.trim_start_matches('/')),
            // It may be any of the folders that the path is in.
            Base::Folder { .. } if cwd.is_unknown_cwd() && place.below(cwd).is_none() => {
                let mut slashes = whole.match_indices('/').take(MOST_LEVELS);
                slashes.any(|(at, _)| matches(&whole[at + 1..]))
            }
            Base::Folder { .. } => place.below(&self.base(cwd)).is_some_and(|way| {
                let worktree = way.strip_prefix(WORKTREES);
                let in_worktree = worktree.map(|way| way.split_once('/').unwrap_or_default().1);
                matches(way) || in_worktree.is_some_and(matches)
            }),
        }
    }

    /// For one that floats from the root, the likeliest folder to find it in.
    fn base(&self, cwd: &Place) -> Place {
        match self.base {
            Base::Root if self.floats => cwd.clone(),
            Base::Root => Place::ROOT,
            Base::Folder { levels_up } => cwd.join(&"../".repeat(levels_up)),
        }
    }

    /// Whether a file name such as `.env*` or `*.lock` may be the one that this names in full.
    fn names_one_of(&self, place: &Place, cwd: &Place) -> bool {
        let name = place.name();
        let is_telling = name.find('*').is_some_and(|at| at >= 2) || name.contains("*.");
        self.names.last().is_some_and(|last| {
            is_telling
                && is_literal(last)
                && shell_matches(name, last)
                && self.matches(&place.join("..").join(last), cwd)
        })
    }

    fn may_be_within(&self, folder: &Place, cwd: &Place) -> bool {
        let leading = Vec::from_iter(self.names.iter().take_while(|name| is_literal(name)));
        let base = self.base(cwd);
        let start = leading
            .iter()
            .fold(base.clone(), |way, name| way.join(name));
        let mut own_names = start.as_str().split('/');
        let mut names = folder.as_str().split('/');
        if names.all(|name| own_names.next().is_some_and(|own| shell_matches(name, own))) {
            return true;
        }
        // `src/core/**` is also in `app/src`.
        let mut way = String::new();
        let is_deeper = leading.iter().any(|name| {
            way += &format!("/{name}");
            folder.as_str().ends_with(&way)
        });
        self.floats
            && is_deeper
            && (matches!(self.base, Base::Root) || folder.below(&base).is_some())
    }
}

fn is_literal(name: &str) -> bool {
    !name.contains(['*', '?', '[', '{', '\\'])
}

/// To a shell, a leading `*` matches no leading dot.
fn shell_matches(pattern: &str, name: &str) -> bool {
    let is_hidden = pattern.starts_with('*') && name.starts_with('.');
    pattern == name || (pattern.contains('*') && !is_hidden && Wildcard::new(pattern).matches(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    type Test = fn(&PathPattern, &Place, &Place) -> bool;

    fn holds(test: Test, pattern: &str, path: &str) -> bool {
        let cwd = Place::of_run(Some("/home/u/p"));
        test(&PathPattern::new(pattern).unwrap(), &cwd.join(path), &cwd)
    }

    /// Each case is a pattern, a path for which `test` holds, and one for which it does not.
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
                (".github/ci.yml", ".github", "*"),
                ("//etc/a", "/etc", "etc"),
            ],
        );
    }

    #[test]
    fn where_the_runs_folder_is_not_known_it_may_be_any() {
        let cwd = Place::of_run(None);
        let pattern = PathPattern::new("./a/**").unwrap();
        let found = ["/x/a/b", "a/b", "x/a/b"].map(|path| pattern.matches(&cwd.join(path), &cwd));
        assert_eq!(found, [true, true, false]);
    }
}
