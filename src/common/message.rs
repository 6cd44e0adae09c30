//! A finding as data: what happened, the text that it quotes, and hints at what to do.
//!
//! The parts stay apart until they are printed, so that a hint can be dropped without touching the
//! quoted text.

use std::fmt;

use serde::{Serialize, Serializer};

use super::excerpt::shorten;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    /// The words that lead up to the rest, such as a gate's name.
    lead: String,
    what: String,
    quote: Option<String>,
    hints: Vec<Hint>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    Advice(String),
    /// One of the filter's own options shows more. The hint is dropped where that option is given.
    Pointer {
        option: String,
        does: &'static str,
    },
}

impl Message {
    pub fn new(what: impl Into<String>) -> Self {
        Self {
            what: what.into(),
            ..Self::default()
        }
    }

    pub fn led_by(mut self, words: &str) -> Self {
        self.lead.insert_str(0, words);
        self
    }

    /// Adds text from the stream, which may be of any length.
    pub fn quoting(mut self, text: impl Into<String>) -> Self {
        self.quote = Some(text.into());
        self
    }

    pub fn with(mut self, hint: Hint) -> Self {
        self.hints.push(hint);
        self
    }

    pub fn advise(self, advice: impl Into<String>) -> Self {
        self.with(Hint::Advice(advice.into()))
    }

    pub fn point_to(self, option: impl Into<String>, does: &'static str) -> Self {
        self.with(Hint::Pointer {
            option: option.into(),
            does,
        })
    }

    /// Words the message for a person who has already given these options.
    pub fn for_reader(&self, given_options: &[String]) -> String {
        let quote = self.quote.as_deref().map(shorten);
        self.to_text(quote.as_deref(), given_options)
    }

    fn to_text(&self, quote: Option<&str>, given_options: &[String]) -> String {
        let mut hints = Vec::new();
        for hint in &self.hints {
            match hint {
                Hint::Advice(advice) => hints.push(advice.clone()),
                Hint::Pointer { option, .. } if given_options.contains(option) => {}
                Hint::Pointer { option, does } => hints.push(format!("{option} {does}")),
            }
        }
        let hints = hints.join("; ");
        let Self { lead, what, .. } = self;
        let statement = match quote {
            Some(quote) if what.is_empty() => format!("{lead}{quote}"),
            Some(quote) => format!("{lead}{what}: {quote}"),
            None => format!("{lead}{what}"),
        };
        match quote {
            _ if hints.is_empty() => statement,
            // Parentheses show where the quoted words end.
            Some(_) => format!("{statement} ({hints})"),
            None => format!("{statement}; {hints}"),
        }
    }
}

/// The report has each message whole.
impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.to_text(self.quote.as_deref(), &[]))
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_given_option_loses_its_hint_and_the_quote_keeps_its_words() {
        let message = Message::new("it failed")
            .quoting("a; --trace b; c")
            .point_to("--trace", "shows more")
            .advise("try again");
        assert_eq!(
            message.for_reader(&[]),
            "it failed: a; --trace b; c (--trace shows more; try again)"
        );
        assert_eq!(
            message.for_reader(&["--trace".into()]),
            "it failed: a; --trace b; c (try again)"
        );
    }
}
