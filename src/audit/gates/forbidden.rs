//! The gate `--forbid-call`, which fails if a call matches a rule or may have.

use std::collections::BTreeMap;

use super::wording::about_rows;
use crate::audit::action::{Action, Suspect};
use crate::audit::rule::{Doubt, Match, Rule};
use crate::common::message::Message;
use crate::report::{Figures, Missing, cannot_tell};

const MAX_ROWS_SHOWN: usize = 5;

pub struct ForbiddenCalls<'a>(Vec<Sightings<'a>>);

/// The calls of any session that match one rule, and those that may.
struct Sightings<'a> {
    rule: &'a Rule,
    sure: FirstRows<()>,
    doubtful: FirstRows<Doubt>,
}

/// The lowest of the rows that were added, each with a note.
struct FirstRows<Note> {
    rows: BTreeMap<u64, Note>,
    count: usize,
}

impl<'a> ForbiddenCalls<'a> {
    pub fn new(rules: &[&'a Rule]) -> Self {
        let sightings = rules.iter().map(|rule| Sightings {
            rule,
            sure: FirstRows::new(),
            doubtful: FirstRows::new(),
        });
        Self(sightings.collect())
    }

    pub fn observe(&mut self, row: u64, action: &Action) {
        for sightings in &mut self.0 {
            match sightings.rule.matches(action) {
                Match::Yes => sightings.sure.add(row, ()),
                Match::Maybe(doubt) => sightings.doubtful.add(row, doubt),
                Match::No => {}
            }
        }
    }

    pub fn failures(&self, figures: &Figures) -> Vec<Message> {
        let failure = |sightings: &Sightings| {
            let lead = format!("{}: ", sightings.rule.text);
            let unseen = || Some(unseen_calls(figures)?.led_by(&lead));
            sightings.message().or_else(unseen)
        };
        self.0.iter().filter_map(failure).collect()
    }
}

impl Sightings<'_> {
    fn message(&self) -> Option<Message> {
        let rule = &self.rule.text;
        let [sure, doubtful] = [self.sure.text(), self.doubtful.text()];
        let first_doubt = self.doubtful.rows.values().next();
        let what = match (self.sure.count, first_doubt) {
            (0, None) => return None,
            (0, Some(doubt)) => {
                let lead = match self.doubtful.count {
                    1 => format!("the model made a call that may match {rule} {doubtful}: "),
                    _ => format!(
                        "the model made calls that may match {rule} {doubtful}. In the first, "
                    ),
                };
                return Some(explain(*doubt).led_by(&lead));
            }
            (1, None) => format!("the model made a call that matches {rule} {sure}"),
            (_, None) => format!("the model made calls that match {rule} {sure}"),
            (_, Some(_)) => {
                format!("the model made calls that match {rule} {sure} or may {doubtful}")
            }
        };
        Some(about_rows(what).advise("claude's --disallowedTools prevents that"))
    }
}

impl<Note> FirstRows<Note> {
    fn new() -> Self {
        Self {
            rows: BTreeMap::new(),
            count: 0,
        }
    }

    fn add(&mut self, row: u64, note: Note) {
        self.count += 1;
        self.rows.insert(row, note);
        if self.rows.len() > MAX_ROWS_SHOWN {
            self.rows.pop_last();
        }
    }

    /// Formats the rows as `(row 2, row 3)`.
    fn text(&self) -> String {
        let rows = Vec::from_iter(self.rows.keys().map(|row| format!("row {row}"))).join(", ");
        let more = if self.count > MAX_ROWS_SHOWN {
            " and later ones"
        } else {
            ""
        };
        format!("({rows}{more})")
    }
}

fn explain(doubt: Doubt) -> Message {
    let why = match doubt {
        Doubt::OtherShell => "another tool runs a shell line",
        Doubt::WordsReordered => "a command has the same words in another order",
        Doubt::BehindUnlistedOption => "those words follow an option that may take a value",
        Doubt::MentionedInUnparsedLine => "the line holds those words, and cannot be read as bash",
        Doubt::MentionedToUnknownCommand => "an unknown command is given those words",
        Doubt::ChangesPath => "such a file is changed",
        Doubt::MayChangePath => "such a file is changed if a cd or a condition went a certain way",
        Doubt::ChangesFolder => "a folder that may hold such a file is changed",
        Doubt::ChangesUnknownPath => "a path is changed that the line does not spell out",
        Doubt::CutList => "more files are changed than the CLI lists",
        Doubt::NamesPathToChange(suspect) => &accuse(suspect, "change"),
        Doubt::NamesPathToRead(suspect) => &accuse(suspect, "read"),
        Doubt::ReadsPath => "a file that may be such a one is read or searched",
    };
    let remedy = match doubt {
        Doubt::MentionedToUnknownCommand | Doubt::NamesPathToChange(_) => {
            "check the call, and if its command changes nothing, name that with --harmless"
        }
        _ => "check the call, and tell the model what to leave alone",
    };
    about_rows(why.into()).advise(remedy)
}

fn accuse(suspect: Suspect, verb: &str) -> String {
    let (Suspect::GivenPath(program) | Suspect::Unasked(program)) = suspect;
    let program = program.unwrap_or("a command");
    match suspect {
        Suspect::GivenPath(_) => {
            format!("{program} is given that path or its folder, and may {verb} it")
        }
        Suspect::Unasked(_) => format!("{program} may {verb} such a file without naming it"),
    }
}

/// Why the input may not show a call that was made.
fn unseen_calls(figures: &Figures) -> Option<Message> {
    if let Some(missing) = figures.tools.missing() {
        return Some(cannot_tell(missing));
    }
    figures.missing_calls().map(Missing::explanation)
}
