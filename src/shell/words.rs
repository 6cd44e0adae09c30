//! All that is known of particular programs. An entry of several words is how a command starts.
//!
//! An entry that lets a gate pass must be safe whatever else the command says, not just usually.

type Words = &'static [&'static str];

// What runs.

/// They run the command that follows their own options.
pub const WRAPPERS: Words = &[
    "timeout", "time", "nice", "nohup", "stdbuf", "command", "exec", "env", "sudo", "xargs", "rtk",
    "npx", "bunx", "uvx", "uv run", "poetry run", "pipenv run", "pnpm exec", "bundle exec",
];

/// After any other option of a wrapper, a word may be its value or the command.
pub const WRAPPER_OPTIONS_ALONE: Words = &[
    "--", "-0", "-q", "-y", "--frozen", "--locked", "--no-install", "--no-project",
    "--no-run-if-empty", "--no-sync", "--offline", "--quiet", "--yes",
];
pub const WRAPPER_OPTIONS_WITH_VALUE: Words = &[
    "--directory", "--extra", "--from", "--group", "--package", "--project", "--python", "--with",
];

pub const GIT_OPTIONS_WITH_VALUE: Words = &[
    "-C", "-c", "--attr-source", "--config-env", "--git-dir", "--namespace", "--work-tree",
];
pub const PYTHON_OPTIONS_WITH_VALUE: Words = &["-W", "-X"];

/// `npm test` is `npm run test`.
pub const RUN_IS_OPTIONAL: Words = &["npm", "pnpm", "yarn", "vitest"];

/// In any other folder, a file with a known program's name may be the project's own script.
pub const PROGRAM_FOLDERS: Words = &["bin", "sbin", ".bin", "Scripts"];

/// The string of their `-c` is read as a line.
pub const SHELLS: Words = &["sh", "bash", "zsh"];

/// They only lead up to other commands.
pub const FILLERS: Words = &["cd", "echo", "true"];

/// Where a line ends in one of these, the CLI takes an exit status of 1 for no error, even if the
/// command never ran.
pub const FORGIVEN: Words = &[
    "grep", "egrep", "fgrep", "rg", "diff", "test", "[", "find", "git diff", "git grep",
];

// What a test runner does.

/// With one of these, it does no work.
pub const NO_RUN: Words = &[
    "--version", "--help", "--collect-only", "--co", "--list", "--fixtures", "--no-run",
    "--dry-run", "--listTests", "--list-tests", "--setup-plan", "--showConfig",
];
pub const NO_RUN_IF_LAST: Words = &["-h", "-V"];

/// Given `-v`, these print their version and stop.
pub const V_IS_VERSION: Words = &["npm", "jest", "vitest", "eslint", "tsc", "make", "mvn", "rspec"];

/// With one of these, it does more.
pub const WIDENING: Words = &[
    "--workspace", "--all", "--all-features", "--all-targets", "-race", "./...",
];

/// These cannot make it skip anything.
pub const NEUTRAL: Words = &[
    "--", ".", "./",
    // What it prints.
    "--verbose", "--quiet", "--silent", "--info", "--stacktrace", "--color", "--colors",
    "--no-color", "--no-colors", "--no-header", "--no-summary", "--no-progress", "--nologo",
    "--nocapture", "--no-capture", "--show-output", "--showlocals", "--full-trace", "-json",
    "--disable-warnings", "--output-on-failure", "--no-print-directory", "-ntp",
    "--no-transfer-progress", "-B", "--batch-mode",
    // Coverage.
    "--coverage", "--cov", "--cov-branch", "-cover",
    // When it stops.
    "--bail", "--exitfirst", "--fail-fast", "-failfast", "--no-fail-fast", "--forceExit", "--run",
    "--ci", "--watch=false", "--watchAll=false",
    // How it builds and runs.
    "-j", "--runInBand", "--release", "--locked", "--frozen", "--offline", "--no-daemon",
    "--no-restore", "--no-cache", "-count=1", "--noEmit", "--strict-markers",
];
pub const NEUTRAL_WITH_JOINED_VALUE: Words = &[
    "--console", "--color", "--cov", "--coverage", "--capture", "--show-capture", "-covermode",
    "-coverprofile",
];
pub const NEUTRAL_WITH_VALUE: Words = &[
    "--tb", "--reporter", "--reporters", "--cov-report", "--junitxml", "--junit-xml", "--durations",
    "--maxfail", "--timeout", "-timeout", "--format", "--message-format", "--output-format",
    "--verbosity", "--logger", "--log-cli-level", "--maxWorkers", "--test-threads", "--jobs",
];

// What a program does to files.

#[derive(Clone, Copy, PartialEq)]
pub enum Writer {
    Removes,
    Writes,
    Moves,
    Copies,
    /// With `-i` or `--in-place`, the files after its script.
    InPlace,
}

pub const WRITERS: &[(&str, Writer)] = &[
    ("rm", Writer::Removes),
    ("rmdir", Writer::Removes),
    ("unlink", Writer::Removes),
    ("git rm", Writer::Removes),
    ("touch", Writer::Writes),
    ("tee", Writer::Writes),
    ("truncate", Writer::Writes),
    ("mv", Writer::Moves),
    ("git mv", Writer::Moves),
    ("cp", Writer::Copies),
    ("ln", Writer::Copies),
    ("sed", Writer::InPlace),
    ("perl", Writer::InPlace),
];

/// Where a value could pass for a file, or for more options. `-i=` has one only in its own word.
pub const OPTIONS_WITH_VALUE: &[(Words, Words)] = &[
    (&["cp", "ln", "mv"], &["-S", "-t", "--suffix", "--target-directory"]),
    (&["touch"], &["-d", "-r", "-t", "--date", "--reference"]),
    (&["truncate"], &["-r", "-s", "--reference", "--size"]),
    (&["sed"], &["-e", "-f", "-i=", "--expression", "--file"]),
    (&["perl"], &["-e", "-E", "-i=", "-F=", "-I", "-m=", "-M="]),
    (&["awk"], &["-F", "-v"]),
    (&["sort"], &["-k", "-t"]),
    (&["curl"], &["-A", "-b", "-d", "-F", "-H", "-o", "-u", "-w", "-X", "--output"]),
    (GREPS, &["-A", "-B", "-C", "-e", "-f", "-g", "-m", "-t", "--glob", "--regexp", "--type"]),
];

/// After one of these, the first operand is a file like the rest.
pub const SCRIPT_OPTIONS: Words = &["-e", "-E", "-f", "--expression", "--file", "--regexp"];

/// They change no source file.
pub const HARMLESS: Words = &[
    // The shell's own.
    ":", "true", "false", "test", "[", "[[", "((", "echo", "printf", "read", "cd", "pushd", "popd",
    "pwd", "set", "shopt", "export", "unset", "local", "declare", "readonly", "shift", "break",
    "continue", "return", "exit", "wait", "jobs", "kill", "type", "command -v", "command -V",
    "ulimit", "umask",
    // Text.
    "cat", "zcat", "tac", "head", "tail", "wc", "nl", "cut", "tr", "uniq", "rev", "paste", "join",
    "comm", "fold", "column", "seq", "expr", "jq", "diff", "cmp", "od", "hexdump", "strings",
    "grep", "egrep", "fgrep", "rg", "md5sum", "sha1sum", "sha256sum", "shasum", "cksum",
    // Files.
    "ls", "stat", "file", "du", "df", "basename", "dirname", "realpath", "readlink", "which",
    "whereis", "mkdir", "mktemp", "chmod",
    // The machine.
    "date", "sleep", "ps", "pgrep", "pkill", "lsof", "netstat", "whoami", "id", "uname", "hostname",
    "nproc", "free", "uptime", "printenv",
    // Git and GitHub.
    "git add", "git blame", "git branch", "git cat-file", "git check-ignore", "git cherry",
    "git commit", "git config", "git describe", "git diff-tree", "git fetch", "git for-each-ref",
    "git grep", "git ls-files", "git ls-remote", "git ls-tree", "git merge-base", "git push",
    "git reflog", "git remote", "git rev-list", "git rev-parse", "git shortlog", "git show-ref",
    "git stash list", "git stash show", "git status", "git symbolic-ref", "git tag",
    "git worktree list", "gh",
    // Containers and packages.
    "docker ps", "docker logs", "docker images", "docker inspect", "docker compose ps",
    "docker compose logs", "kubectl get", "kubectl describe", "kubectl logs", "pip list",
    "pip show", "pip freeze", "go version", "go env", "go doc",
];
pub const NOT_HARMLESS: Words = &[
    "gh pr checkout", "gh co", "gh pr merge", "gh repo clone", "gh gist clone", "gh repo sync",
    "gh run download", "gh release download", "gh attestation download", "gh issue develop",
];

pub const HARMLESS_WITHOUT: &[(&str, Words)] = &[
    ("sed", &["-i", "--in-place"]),
    ("awk", &["-i"]),
    ("sort", &["-o", "--output"]),
    ("tree", &["-o"]),
    ("find", &["-delete", "-exec", "-ok", "-fprint", "-fls"]),
    ("curl", &["-o", "-O", "--output", "--remote-name"]),
    ("git diff", &["--output"]),
    ("git log", &["--output"]),
    ("git show", &["--output"]),
    ("gofmt", &["-w"]),
    ("eslint", &["--fix"]),
    ("tsc", &["--fix"]),
    ("mypy", &["--fix"]),
    ("pyright", &["--fix"]),
    ("flake8", &["--fix"]),
    ("shellcheck", &["--fix"]),
    ("ruff check", &["--fix", "--add-noqa"]),
    ("go vet", &["--fix", "-fix"]),
    ("go build", &["--fix"]),
    ("cargo check", &["--fix"]),
    ("cargo clippy", &["--fix"]),
    ("cargo build", &["--fix"]),
    ("cargo doc", &["--fix"]),
];

/// With one of these, any program is.
pub const HARMLESS_OPTIONS: Words = &["--check", "--version", "--help"];

/// Where they are not harmless, they may change any file that their step names.
pub const REWRITERS: Words = &[
    "git checkout", "git restore", "git apply", "git clean", "git stash", "patch", "find", "dd",
    "awk", "sort", "curl", "rsync", "eval", "shred", "black", "isort", "ruff format", "gofmt",
    "go fmt", "goimports", "rustfmt", "clang-format",
];
pub const REWRITING_OPTIONS: Words = &["--write", "--fix", "--in-place"];

/// So may these and the shells, where the code that they are given shows a sign of it.
pub const INTERPRETERS: Words = &["python", "node", "ruby", "perl", "dash", "ksh"];
pub const SIGNS_OF_WRITING: Words = &[
    "write", "unlink", "remove", "rename", "rmtree", "rmsync", "shutil", "dump(",
    "'w'", "'a'", "'wb'", "'ab'", "\"w\"", "\"a\"", "\"wb\"", "\"ab\"",
];
pub const WRITING_COMMANDS: Words = &["rm", "mv", "cp", "sed", "tee"];

/// Their pattern is no file.
pub const GREPS: Words = &["grep", "egrep", "fgrep", "rg", "git grep"];

/// They do not read the files that they name. Nor does a `find` that runs nothing.
pub const ONLY_NAME_FILES: Words = &[
    "echo", "printf", "ls", "stat", "chmod", "mkdir", "cd", "test", "[", "[[", "git ls-files",
    "git commit", "git status", "git check-ignore", "gh",
];
