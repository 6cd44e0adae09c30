//! Paths in rules, which match as in `.gitignore`.

use glob::{MatchOptions, Pattern};

const WITHIN_NAMES: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// No system takes a longer path, and matching `**` in one would be slow.
const MOST_BYTES: usize = 4096;

#[derive(Clone)]
pub struct PathPattern {
    base: Base,
    /// Brackets are themselves in the first, as in `app/[id]`, and a set of characters in the
    /// second.
    globs: Vec<Pattern>,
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
    pub fn new(pattern: &str) -> Self {
        let pattern = pattern.replace('\\', "/");
        let names = names_of(&pattern);
        let levels_up = names.iter().take_while(|name| **name == "..").count();
        let folder = Base::Folder { levels_up };
        let (base, lead, names) = match pattern.trim_end_matches('/').split_once('/') {
            _ if pattern.starts_with("//") => (Base::Root, "", &names[..]),
            _ if matches!(&*pattern, "." | "./" | "/") => (folder, "", &names[..]),
            Some(("" | "." | "..", _)) => (folder, "", &names[levels_up..]),
            Some(("~", _)) => (Base::Root, "**/", names.get(1..).unwrap_or_default()),
            Some(_) => (folder, "**/", &names[levels_up..]),
            None => (Base::Root, "**/", &names[..]),
        };
        let names: String = names.iter().map(|name| as_glob(name) + "/").collect();
        // A folder covers what is in it.
        let glob = format!("{lead}{names}**");
        let mut readings = vec![glob.replace('[', "[[]"), glob];
        readings.dedup();
        Self {
            base,
            globs: readings
                .iter()
                .flat_map(|glob| Pattern::new(glob))
                .collect(),
        }
    }

    /// Where the run's `folder` is not known, it may be any of those that `path` is in.
    pub fn matches(&self, path: &str, folder: Option<&str>) -> bool {
        let path = from_folder(&path[..path.floor_char_boundary(MOST_BYTES)], folder);
        let names = names_of(&path);
        match (self.base, folder) {
            (Base::Root, _) => self.matches_names(&names),
            (Base::Folder { levels_up }, Some(folder)) => {
                let folder = with_slashes(folder);
                let mut base = names_of(&folder);
                base.truncate(base.len().saturating_sub(levels_up));
                let below = names.strip_prefix(&base[..]);
                below.is_some_and(|below| self.matches_names(below))
            }
            (Base::Folder { .. }, None) => {
                (0..names.len()).any(|depth| self.matches_names(&names[depth..]))
            }
        }
    }

    fn matches_names(&self, names: &[&str]) -> bool {
        let path = names.join("/") + "/";
        self.globs
            .iter()
            .any(|glob| glob.matches_with(&path, WITHIN_NAMES))
    }
}

/// The library takes `**` only as a whole name.
fn as_glob(name: &str) -> String {
    if name.chars().all(|c| c == '*') {
        return name[..name.len().min(2)].into();
    }
    let mut glob = String::from(name);
    while glob.contains("**") {
        glob = glob.replace("**", "*");
    }
    if name.starts_with("**") {
        glob.insert_str(0, "**/");
    }
    glob
}

fn from_folder(path: &str, folder: Option<&str>) -> String {
    let path = with_slashes(path);
    match folder {
        Some(folder) if !path.starts_with('/') => format!("{}/{path}", with_slashes(folder)),
        _ => path,
    }
}

/// The CLI's rules spell `C:\a` as `//c/a`.
fn with_slashes(path: &str) -> String {
    let path = path.replace('\\', "/");
    match path.split_once(":/") {
        Some((drive, rest)) if drive.len() == 1 => format!("/{}/{rest}", drive.to_lowercase()),
        _ => path,
    }
}

/// With `.` and `..` resolved, as far as there are names before them.
fn names_of(path: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => _ = names.pop(),
            _ => names.push(name),
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_anchored_by_how_it_starts() {
        let paths = ["/p/a/b", "/p/x/a/b", "/q/a/b", "/a/b"];
        for (pattern, expected) in [
            ("//a/b", [false, false, false, true]),
            ("./a/b", [true, false, false, false]),
            ("/a/b", [true, false, false, false]),
            ("../q/a", [false, false, true, false]),
            ("a/b", [true, true, false, false]),
            (".", [true, true, false, false]),
            ("~/a/b", [true; 4]),
            ("b", [true; 4]),
            ("a/", [true; 4]),
        ] {
            let matches = |path| PathPattern::new(pattern).matches(path, Some("/p"));
            assert_eq!(paths.map(matches), expected, "{pattern}");
        }
    }

    #[test]
    fn a_star_stays_within_a_name_and_a_folder_covers_what_is_in_it() {
        for (pattern, path, expected) in [
            ("./*.py", "a.py", true),
            ("./*.py", "src/a.py", false),
            ("./**/*.py", "a.py", true),
            ("./src/**.py", "src/x/a.py", true),
            ("./src/**", "src/x/.a", true),
            ("./src/**", "src", true),
            ("./src", "src/x/a.py", true),
            ("./src", "src.py", false),
            (".env", ".env.example", false),
            ("*.[ch]", "a.c", true),
            ("app/[id]/**", "app/[id]/page.tsx", true),
            ("a[", "a[", true),
        ] {
            let matches = PathPattern::new(pattern).matches(path, Some("/p"));
            assert_eq!(matches, expected, "{pattern} on {path}");
        }
    }

    #[test]
    fn a_calls_path_is_resolved_first() {
        let matches = |path, folder| PathPattern::new("./a/**").matches(path, folder);
        assert!(matches("/p/x/../a/b", Some("/p/")));
        assert!(!matches("a/../../a/b", Some("/p")));
        assert!(matches(r"c:\p\a\b", Some(r"C:\p")));
        assert!(matches("/anywhere/a/b", None));
    }
}
