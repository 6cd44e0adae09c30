//! Where a path leads, worked out from its text alone.

use crate::shell::below_home;

/// Stands for the run's folder where no `init` gives it.
const UNKNOWN_CWD: &str = ".";

/// Names without `.` or `..`, each behind a `/`. Before the first stands nothing for the root, `~`
/// for the home folder, or [`UNKNOWN_CWD`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(String);

impl Place {
    pub const ROOT: Self = Self(String::new());

    pub fn of_run(cwd: Option<&str>) -> Self {
        match cwd {
            Some(cwd) => Self::ROOT.join(cwd),
            None => Self(UNKNOWN_CWD.into()),
        }
    }

    /// Where `path` leads from this folder.
    pub fn join(&self, path: &str) -> Self {
        let path = path.replace('\\', "/");
        let (mut place, rest) = match (below_home(&path), path.split_once(":/")) {
            (Some(rest), _) => ("~".into(), rest),
            // The CLI's rules spell `C:\a` as `//c/a`.
            (_, Some((drive, rest))) if drive.len() == 1 => {
                (format!("/{}", drive.to_lowercase()), rest)
            }
            _ if path.starts_with('/') => (String::new(), &*path),
            _ => (self.0.clone(), &*path),
        };
        for name in rest.split('/') {
            match name {
                "" | "." => {}
                // What is above the home folder or an unknown one is taken for the root.
                ".." => place.truncate(place.rfind('/').unwrap_or(0)),
                _ => {
                    place.push('/');
                    place.push_str(name);
                }
            }
        }
        Self(place)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_unknown_cwd(&self) -> bool {
        self.0 == UNKNOWN_CWD
    }

    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// Its way from `folder`, which is empty if it is that folder. None if it is outside.
    pub fn below(&self, folder: &Self) -> Option<&str> {
        match self.0.strip_prefix(&folder.0)? {
            "" => Some(""),
            rest => rest.strip_prefix('/'),
        }
    }

    /// For a person or a script: relative to `cwd` where it is under that.
    pub fn shown_from(&self, cwd: &Self) -> &str {
        match self.below(cwd) {
            Some("") => ".",
            Some(way) => way,
            None if self.0.is_empty() => "/",
            None => &self.0,
        }
    }

    /// The stream does not give the home folder, but `cwd` is often in it.
    pub fn with_likely_home(&self, cwd: &Self) -> Option<Self> {
        let rest = self.0.strip_prefix('~')?;
        let home = match Vec::from_iter(cwd.0.split('/'))[..] {
            ["", "root", ..] => "/root".into(),
            ["", homes @ ("home" | "Users"), user, ..] => format!("/{homes}/{user}"),
            _ => return None,
        };
        Some(Self(home + rest))
    }

    /// A device or a cache, which is no change whoever writes it. The run's own folder may lie in
    /// either, as in `/dev/shm`.
    pub fn is_no_file(&self, cwd: &Self) -> bool {
        let is_cache = |name: &str| {
            name == "__pycache__" || (name.starts_with('.') && name.ends_with("_cache"))
        };
        let way = self.below(cwd).unwrap_or(&self.0);
        let is_device = self.0.starts_with("/dev/") && (cwd == &Self::ROOT || way == self.0);
        is_device || way.ends_with(".pyc") || way.split('/').any(is_cache)
    }

    pub fn is_scratch(&self, cwd: &Self) -> bool {
        let in_tmp = self.0.strip_prefix("/tmp/");
        let is_apart = self.below(cwd).is_none() && cwd.below(self).is_none();
        self.is_no_file(cwd) || (in_tmp.is_some_and(|name| !name.contains('/')) && is_apart)
    }

    /// No test depends on it, as far as the filter can tell.
    pub fn is_notes(&self) -> bool {
        let endings = [".md", ".rst", ".log"];
        endings.iter().any(|ending| self.0.ends_with(ending))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_taken_from_its_folder() {
        let cwd = Place::of_run(Some("/p/q/"));
        for (path, shown) in [
            ("a/./x/../b", "a/b"),
            (r"\p\q\a", "a"),
            ("../qq", "/p/qq"),
            ("../../..", "/"),
            ("${HOME}/a", "~/a"),
            ("~a", "~a"),
            (r"C:\a", "/c/a"),
        ] {
            assert_eq!(cwd.join(path).shown_from(&cwd), shown);
        }
    }

    #[test]
    fn scratch_is_a_device_a_cache_or_a_file_directly_in_tmp_outside_the_run() {
        let is_scratch = |cwd, path| {
            let cwd = Place::of_run(Some(cwd));
            cwd.join(path).is_scratch(&cwd)
        };
        for path in [
            "/dev/null",
            "a/__pycache__/b",
            ".mypy_cache",
            "a.pyc",
            "/tmp/a",
        ] {
            assert!(is_scratch("/p", path), "{path}");
        }
        assert!(is_scratch("/", "/dev/null"));
        for (cwd, path) in [
            ("/p", "/tmp/a/b"),
            ("/tmp", "a"),
            ("/p", "my_cache"),
            ("/dev/shm/p", "a"),
            ("/.ci_cache/p", "a"),
            ("/tmp/w/p", ".."),
        ] {
            assert!(!is_scratch(cwd, path), "{path}");
        }
    }
}
