//! The paths that a line names, and may have changed or read without the filter knowing.

use super::changes::MAX_PATHS;
use super::folders::Resolved;
use super::{Action, Command, Folders, NormalizedPath};
use crate::audit::programs::{Effect, Trait, looks_like_path};
use crate::audit::shell::braces;
use crate::audit::shell::find_expansion;

#[derive(Default)]
pub struct Mentions {
    paths: Vec<Mention>,
    /// The call has too many words to list, so it may mention any path.
    is_cut: bool,
}

pub struct Mention {
    pub path: NormalizedPath,
    pub kind: MentionKind,
    pub looks_like_path: bool,
    suspect: Suspect,
}

/// The command that a mention casts doubt on. Only the table's names for programs are kept, since
/// any word of the line may be a secret.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Suspect {
    /// The command is given the path.
    GivenPath(Option<&'static str>),
    /// The command changes the path unasked, as a formatter does its whole folder.
    Unasked(Option<&'static str>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum MentionKind {
    /// A whole operand or value, or any word of a line that could not be parsed.
    Whole,
    /// A quoted string within an operand or a here-document.
    Quoted,
    /// A path-like part of an operand, a quoted string or a here-document.
    Fragment,
}

impl Mentions {
    /// Returns the command behind the first mention that `is_wanted`.
    pub fn first_suspect(&self, is_wanted: impl Fn(&Mention) -> bool) -> Option<Suspect> {
        match self.paths.iter().find(|mention| is_wanted(mention)) {
            Some(mention) => Some(mention.suspect),
            None => self.is_cut.then_some(Suspect::GivenPath(None)),
        }
    }
}

impl Action<'_> {
    /// The paths that are named by the call's unknown commands, which may have changed them.
    pub fn may_have_changed(&self) -> &Mentions {
        self.may_have_changed.get_or_init(|| {
            self.find_mentions(|collector, pipeline| {
                for command in pipeline {
                    collector.add_unasked(command);
                }
                let is_unknown = |command: &&Command| command.program.effect == Effect::Unknown;
                let Some(first) = pipeline.iter().find(is_unknown) else {
                    return;
                };
                let mut has_variable = false;
                for command in pipeline.iter().filter(is_unknown) {
                    let words = &command.program.may_change;
                    collector.suspect = Suspect::GivenPath(command.program.known_name);
                    collector.add_words(words, &command.program_folders());
                    has_variable |= words.iter().any(|word| find_expansion(word) == Some(0));
                }
                collector.suspect = Suspect::GivenPath(first.program.known_name);
                collector.add_here_documents(pipeline, &first.program_folders());
                // What a loop goes through may end up in that variable.
                for command in pipeline
                    .iter()
                    .filter(|one| has_variable && one.program.name.is_empty())
                {
                    collector.add_words(&command.syntax.words, &command.shell_folders);
                }
            })
        })
    }

    pub fn may_have_read(&self) -> &Mentions {
        self.may_have_read.get_or_init(|| {
            self.find_mentions(|collector, pipeline| {
                let has_xargs = pipeline
                    .iter()
                    .any(|one| one.program.has(Trait::AddsOperands));
                for command in pipeline {
                    let words = if has_xargs || command.program.name.is_empty() {
                        &command.syntax.words
                    } else {
                        &command.program.may_read
                    };
                    collector.suspect = Suspect::GivenPath(command.program.known_name);
                    collector.add_words(words, &command.program_folders());
                    collector.add_words(&command.syntax.inputs, &command.shell_folders);
                }
                // To `cat`, a here-document is only text.
                if has_xargs
                    || pipeline
                        .iter()
                        .any(|one| one.program.effect != Effect::Known)
                {
                    collector.suspect = Suspect::GivenPath(None);
                    collector.add_here_documents(pipeline, &pipeline[0].shell_folders);
                }
            })
        })
    }

    fn find_mentions(&self, add_pipeline: impl Fn(&mut Collector, &[Command])) -> Mentions {
        let mut collector = Collector {
            mentions: Mentions::default(),
            cwd: &self.cwd,
            suspect: Suspect::GivenPath(None),
        };
        if let Some(text) = self.unparsed_text() {
            let folders = self.start.or(&Folders::just(&self.cwd));
            collector.add_each(path_like_runs(text), &folders, MentionKind::Whole);
        }
        for pipeline in self.pipelines() {
            add_pipeline(&mut collector, pipeline);
        }
        collector.mentions
    }
}

/// Collects the paths that a call's words may name.
struct Collector<'a> {
    mentions: Mentions,
    cwd: &'a NormalizedPath,
    /// The command whose words are being added.
    suspect: Suspect,
}

impl Collector<'_> {
    fn add_unasked(&mut self, command: &Command) {
        let paths = &command.program.may_change_unasked;
        if !paths.is_empty() {
            self.suspect = Suspect::Unasked(command.program.known_name);
            self.add_words(paths, &command.program_folders());
        }
    }

    fn add_words(&mut self, words: &[String], folders: &Folders) {
        for word in words {
            let expanded = braces::expand_or_any(word);
            self.add_each(
                expanded.iter().map(String::as_str),
                folders,
                MentionKind::Whole,
            );
            self.add_parts(word, folders);
        }
    }

    fn add_here_documents(&mut self, pipeline: &[Command], folders: &Folders) {
        for document in pipeline
            .iter()
            .flat_map(|command| &command.syntax.here_documents)
        {
            self.add_parts(document, folders);
        }
    }

    fn add_parts(&mut self, text: &str, folders: &Folders) {
        self.add_each(quoted_texts(text), folders, MentionKind::Quoted);
        let runs = path_like_runs(text).filter(|run| looks_like_path(run) && *run != text);
        self.add_each(runs, folders, MentionKind::Fragment);
    }

    /// Adds each text as a path. Where the folder is unknown, that is taken from the project root.
    fn add_each<'text>(
        &mut self,
        texts: impl Iterator<Item = &'text str>,
        folders: &Folders,
        kind: MentionKind,
    ) {
        let folders = match folders {
            Folders::OneOf(_) => folders.clone(),
            Folders::Unknown => Folders::just(self.cwd),
        };
        for text in texts.filter(|text| !text.is_empty() && !text.contains(URL_MARK)) {
            if self.mentions.paths.len() >= MAX_PATHS {
                self.mentions.is_cut = true;
                return;
            }
            let (Resolved::Literal(paths) | Resolved::Glob(paths)) = folders.resolve(text) else {
                continue;
            };
            for path in paths
                .into_iter()
                .filter(|path| !path.is_device_or_cache(self.cwd))
            {
                self.mentions.paths.push(Mention {
                    path,
                    kind,
                    looks_like_path: looks_like_path(text),
                    suspect: self.suspect,
                });
            }
        }
    }
}

const URL_MARK: &str = "://";

/// Returns the quoted strings in `text`. Quotes are paired within a line, so that an apostrophe in
/// a comment spoils only that line.
fn quoted_texts(text: &str) -> impl Iterator<Item = &str> {
    let within = |line| ['\'', '"'].map(|quote| str::split(line, quote).skip(1).step_by(2));
    text.lines().flat_map(within).flatten()
}

/// Returns each run of the characters that paths are made of, outside any URL.
fn path_like_runs(text: &str) -> impl Iterator<Item = &str> {
    let is_in_path = |c: char| c.is_alphanumeric() || "_./*~@+[]-".contains(c);
    let tokens = text.split(|c: char| c.is_whitespace() || "'\";|".contains(c));
    let without_urls = tokens.map(|token| token.split(URL_MARK).next().unwrap_or_default());
    let runs = without_urls.flat_map(move |token| token.split(move |c| !is_in_path(c)));
    // `curl -d @file` reads that file.
    runs.flat_map(|run| run.strip_prefix('@').into_iter().chain([run]))
}
