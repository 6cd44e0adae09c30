//! As much of bash's grammar as it takes to tell what runs.

/// Lists and pipelines are not nested here: each part only says what joins it to the next.
pub type Script = Vec<Part>;

#[derive(Default)]
pub struct Part {
    /// A `!` stands before it, and so before its whole pipeline.
    pub is_negated: bool,
    pub kind: Kind,
    /// These and the words are without their quotes.
    pub assignments: Vec<String>,
    pub words: Vec<String>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    /// Here-strings too.
    pub here_documents: Vec<String>,
    /// Those in any of the above.
    pub substitutions: Vec<Script>,
    pub joint: Joint,
}

#[derive(Default)]
pub enum Kind {
    #[default]
    Simple,
    Group(Script),
    Subshell(Script),
    /// A condition, a loop or a function, any of whose commands may not run.
    Control(Script),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Joint {
    Pipe,
    And,
    Or,
    Background,
    /// `;`, a newline, or nothing.
    #[default]
    End,
}
