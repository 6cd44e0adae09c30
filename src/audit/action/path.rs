//! Where a path leads, worked out from its text alone.

use crate::audit::shell::expand_known_variable;

/// The project root where no `init` event gives it.
const UNKNOWN_CWD: &str = ".";

/// A path without `.` or `..`, with a `/` before each name. An absolute path starts with that `/`,
/// and any other with `~` or [`UNKNOWN_CWD`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NormalizedPath(String);

impl NormalizedPath {
    pub const ROOT: Self = Self(String::new());

    pub fn of_run(cwd: Option<&str>) -> Self {
        match cwd {
            Some(cwd) => Self::ROOT.join(cwd),
            None => Self(UNKNOWN_CWD.into()),
        }
    }

    /// Resolves `path` from this folder.
    pub fn join(&self, path: &str) -> Self {
        let path = path.replace('\\', "/");
        let path = expand_known_variable(&path);
        let path = without_private(&path);
        let below_home = path
            .strip_prefix('~')
            .filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let (mut joined, rest) = match (below_home, path.split_once(":/")) {
            (Some(rest), _) => ("~".into(), rest),
            // The CLI's rules spell `C:\a` as `//c/a`.
            (_, Some((drive, rest))) if drive.len() == 1 => {
                (format!("/{}", drive.to_lowercase()), rest)
            }
            _ if path.starts_with('/') => (String::new(), path),
            _ => (self.0.clone(), path),
        };
        for name in rest.split('/') {
            match name {
                "" | "." => {}
                // What is above the home folder or an unknown one is taken for the root.
                ".." => joined.truncate(joined.rfind('/').unwrap_or(0)),
                _ => {
                    joined.push('/');
                    joined.push_str(name);
                }
            }
        }
        Self(joined)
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

    /// Returns this path relative to `folder`: empty if it is that folder, and None if it is
    /// outside.
    pub fn relative_to(&self, folder: &Self) -> Option<&str> {
        match self.0.strip_prefix(&folder.0)? {
            "" => Some(""),
            rest => rest.strip_prefix('/'),
        }
    }

    /// Returns the deepest folder that holds both this path and `other`.
    pub fn shared_folder(&self, other: &Self) -> Self {
        let pairs = self.0.split('/').zip(other.0.split('/'));
        let shared = pairs.take_while(|(own, other)| own == other);
        Self(Vec::from_iter(shared.map(|(name, _)| name)).join("/"))
    }

    /// Returns this path as it is printed: relative to `cwd` if it is under that, and otherwise
    /// whole.
    pub fn display_from(&self, cwd: &Self) -> &str {
        match self.relative_to(cwd) {
            Some("") => ".",
            Some(relative_path) => relative_path,
            None if self.0.is_empty() => "/",
            None => &self.0,
        }
    }

    /// Replaces a leading `~` with the home folder that `cwd` is in, if it is in one. The stream
    /// does not give the home folder itself.
    pub fn with_likely_home(&self, cwd: &Self) -> Option<Self> {
        let rest = self.0.strip_prefix('~')?;
        let home = match Vec::from_iter(cwd.0.split('/'))[..] {
            ["", "root", ..] => "/root".into(),
            ["", homes @ ("home" | "Users"), user, ..] => format!("/{homes}/{user}"),
            _ => return None,
        };
        Some(Self(home + rest))
    }

    /// Whether this path is a device or in a cache, so that writing it changes nothing of note. The
    /// project root may itself lie in one, as in `/dev/shm`.
    pub fn is_device_or_cache(&self, cwd: &Self) -> bool {
        let is_cache = |name: &str| {
            name == "__pycache__" || (name.starts_with('.') && name.ends_with("_cache"))
        };
        let relative_path = self.relative_to(cwd).unwrap_or(&self.0);
        let is_device =
            self.0.starts_with("/dev/") && (cwd == &Self::ROOT || relative_path == self.0);
        is_device || relative_path.ends_with(".pyc") || relative_path.split('/').any(is_cache)
    }

    pub fn is_temporary(&self, cwd: &Self) -> bool {
        let is_in_tmp = self.0.strip_prefix("/tmp/").is_some_and(|rest| {
            let is_in_scratchpad =
                rest.starts_with("claude-") && rest.split('/').any(|name| name == "scratchpad");
            !rest.contains('/') || is_in_scratchpad
        });
        let is_apart = self.relative_to(cwd).is_none() && cwd.relative_to(self).is_none();
        self.is_device_or_cache(cwd) || (is_in_tmp && is_apart)
    }

    /// Whether this path must be a folder, to judge by its text and by the project root.
    pub fn is_known_folder(&self, cwd: &Self) -> bool {
        cwd.relative_to(self).is_some() || matches!(self.as_str(), "~" | "/tmp")
    }

    /// Whether this file is documentation or a log, which no test is taken to depend on.
    pub fn is_documentation_or_log(&self) -> bool {
        let endings = [".md", ".rst", ".log"];
        endings.iter().any(|ending| self.0.ends_with(ending))
    }
}

/// Drops a leading `/private`. macOS keeps `/tmp`, `/var` and `/etc` there, and shows them in both
/// places.
pub fn without_private(path: &str) -> &str {
    match path.strip_prefix("/private") {
        Some(rest)
            if ["/tmp", "/var", "/etc"]
                .iter()
                .any(|top| rest.starts_with(top)) =>
        {
            rest
        }
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_taken_from_its_folder() {
        let cwd = NormalizedPath::of_run(Some("/p/q/"));
        for (path, shown) in [
            ("a/./x/../b", "a/b"),
            (r"\p\q\a", "a"),
            ("../qq", "/p/qq"),
            ("../../..", "/"),
            ("${HOME}/a", "~/a"),
            ("~a", "~a"),
            (r"C:\a", "/c/a"),
        ] {
            assert_eq!(cwd.join(path).display_from(&cwd), shown);
        }
    }

    #[test]
    fn a_temporary_file_is_a_device_a_cache_or_directly_in_tmp_outside_the_project() {
        let is_temporary = |cwd, path| {
            let cwd = NormalizedPath::of_run(Some(cwd));
            cwd.join(path).is_temporary(&cwd)
        };
        for path in [
            "/dev/null",
            "a/__pycache__/b",
            ".mypy_cache",
            "a.pyc",
            "/tmp/a",
            "/private/tmp/claude-501/p/s/scratchpad/a/b",
        ] {
            assert!(is_temporary("/p", path), "{path}");
        }
        assert!(is_temporary("/", "/dev/null"));
        for (cwd, path) in [
            ("/p", "/tmp/a/b"),
            ("/tmp", "a"),
            ("/p", "my_cache"),
            ("/dev/shm/p", "a"),
            ("/.ci_cache/p", "a"),
            ("/tmp/w/p", ".."),
        ] {
            assert!(!is_temporary(cwd, path), "{path}");
        }
    }
}
