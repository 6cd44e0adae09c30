//! The paths that a line names, and may have changed or read without the filter knowing.

use super::changes::MAX_PATHS;
use super::resolve::{Resolved, resolve};
use super::{Action, NormalizedPath};
use crate::audit::programs::{Effect, Trait, looks_like_path};
use crate::audit::shell::braces;
use crate::audit::shell::{Command, find_expansion};

#[derive(Default)]
pub struct Mentions {
    pub paths: Vec<Mention>,
    /// The call has too many words to list, so it may mention any path.
    pub is_cut: bool,
}

pub struct Mention {
    pub path: NormalizedPath,
    pub kind: MentionKind,
    pub looks_like_path: bool,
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

impl Action<'_> {
    /// The paths that are named by the call's unknown commands, which may have changed them.
    pub fn may_have_changed(&self) -> &Mentions {
        self.may_have_changed.get_or_init(|| {
            self.find_mentions(|collector, pipeline| {
                let is_unknown = |command: &&Command| command.program.effect == Effect::Unknown;
                let Some(first) = pipeline.iter().find(is_unknown) else {
                    return;
                };
                let mut has_variable = false;
                for command in pipeline.iter().filter(is_unknown) {
                    let words = &command.program.may_change;
                    collector.add_words(words, self.program_folder(command));
                    has_variable |= words.iter().any(|word| find_expansion(word) == Some(0));
                }
                collector.add_here_documents(pipeline, self.program_folder(first));
                // What a loop goes through may end up in that variable.
                for command in pipeline
                    .iter()
                    .filter(|one| has_variable && one.program.name.is_empty())
                {
                    collector.add_words(&command.words, self.shell_folder(command));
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
                        &command.words
                    } else {
                        &command.program.may_read
                    };
                    collector.add_words(words, self.program_folder(command));
                    collector.add_words(&command.inputs, self.shell_folder(command));
                }
                // To `cat`, a here-document is only text.
                if has_xargs
                    || pipeline
                        .iter()
                        .any(|one| one.program.effect != Effect::Known)
                {
                    collector.add_here_documents(pipeline, self.shell_folder(&pipeline[0]));
                }
            })
        })
    }

    fn find_mentions(&self, add_pipeline: impl Fn(&mut Collector, &[Command])) -> Mentions {
        let mut collector = Collector {
            mentions: Mentions::default(),
            cwd: &self.cwd,
        };
        if let Some(text) = self.unparsed_text() {
            let other_start = self.start.as_ref().filter(|start| **start != self.cwd);
            for folder in other_start.into_iter().chain([&self.cwd]) {
                collector.add_each(path_like_runs(text), folder, MentionKind::Whole);
            }
        }
        for pipeline in self.pipelines() {
            add_pipeline(&mut collector, pipeline);
        }
        collector.mentions
    }
}

/// Collects the paths that a call's words may name. Where a method's `folder` is unknown, paths are
/// taken from the project root.
struct Collector<'a> {
    mentions: Mentions,
    cwd: &'a NormalizedPath,
}

impl Collector<'_> {
    fn add_words(&mut self, words: &[String], folder: Option<NormalizedPath>) {
        let folder = folder.as_ref().unwrap_or(self.cwd);
        for word in words {
            let expanded = braces::expand_or_any(word);
            self.add_each(
                expanded.iter().map(String::as_str),
                folder,
                MentionKind::Whole,
            );
            self.add_parts(word, folder);
        }
    }

    fn add_here_documents(&mut self, pipeline: &[Command], folder: Option<NormalizedPath>) {
        for document in pipeline.iter().flat_map(|command| &command.here_documents) {
            self.add_parts(document, folder.as_ref().unwrap_or(self.cwd));
        }
    }

    fn add_parts(&mut self, text: &str, folder: &NormalizedPath) {
        self.add_each(quoted_texts(text), folder, MentionKind::Quoted);
        let runs = path_like_runs(text).filter(|run| looks_like_path(run) && *run != text);
        self.add_each(runs, folder, MentionKind::Fragment);
    }

    fn add_each<'text>(
        &mut self,
        texts: impl Iterator<Item = &'text str>,
        folder: &NormalizedPath,
        kind: MentionKind,
    ) {
        for text in texts.filter(|text| !text.is_empty() && !text.contains(URL_MARK)) {
            if self.mentions.paths.len() == MAX_PATHS {
                self.mentions.is_cut = true;
                return;
            }
            if let Resolved::Literal(path) | Resolved::Glob(path) = resolve(Some(folder), text)
                && !path.is_device_or_cache(self.cwd)
            {
                self.mentions.paths.push(Mention {
                    path,
                    kind,
                    looks_like_path: looks_like_path(text),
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
