//! The options of `sh -c`, which are also those of `set`.

pub fn is_option(word: &str) -> bool {
    word.starts_with('-') && word != "-"
}

/// Returns the `euo` of `-euo`, or nothing if `word` is no group of one-letter options.
pub fn short_options(word: &str) -> &str {
    match word.strip_prefix('-') {
        Some(letters) if !letters.starts_with('-') => letters,
        _ => "",
    }
}

/// The shell that `sh -c` starts.
#[derive(Clone, Debug)]
pub struct InnerShell {
    pub script: String,
    pub has_pipefail: bool,
    /// The shell runs its script. With `-n` it only checks the syntax.
    pub runs_script: bool,
}

impl InnerShell {
    /// Parses a shell's `arguments`, and returns None unless they have `-c`.
    pub fn of(arguments: &[String]) -> Option<Self> {
        let is_switch = |word: &str| word.starts_with(['-', '+']);
        let takes_value =
            |word: &str| is_switch(word) && !word.starts_with("--") && word.ends_with(['o', 'O']);
        let is_own = |position: usize| {
            is_switch(&arguments[position])
                || (position > 0 && takes_value(&arguments[position - 1]))
        };
        let script = (0..arguments.len()).find(|position| !is_own(*position))?;
        let options = &arguments[..script];
        let has_script = options.iter().any(|word| short_options(word).contains('c'));
        has_script.then(|| Self {
            script: arguments[script].clone(),
            has_pipefail: pipefail_setting(options) == Some(true),
            runs_script: !sets_noexec(options),
        })
    }
}

/// Whether a shell's `options` turn `pipefail` on or off, if they do either.
pub fn pipefail_setting(options: &[String]) -> Option<bool> {
    let pairs = options.windows(2).take_while(|pair| pair[0] != "--");
    let last = pairs.filter(|pair| pair[1] == "pipefail").last()?;
    Some(short_options(&last[0]).contains('o'))
}

/// Whether a shell's `options` stop it from running any further command.
pub fn sets_noexec(options: &[String]) -> bool {
    let mut options = options.iter().take_while(|word| *word != "--");
    options.any(|word| word == "noexec" || short_options(word).contains('n'))
}
