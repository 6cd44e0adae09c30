//! As much of bash's grammar as it takes to tell what runs.

/// A flat list of parts. Lists and pipelines are not nested here: each part only says what joins it
/// to the next.
pub type Parts = Vec<Part>;

#[derive(Default)]
pub struct Part {
    /// A `!` stands before this part, and so before its whole pipeline.
    pub is_negated: bool,
    pub kind: PartKind,
    /// The leading assignments. Like the words, they are without their quotes.
    pub assignments: Vec<String>,
    pub words: Vec<String>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    /// The bodies of the part's here-documents and here-strings.
    pub here_documents: Vec<String>,
    /// The command substitutions in the part's words, assignments, redirections and here-documents.
    pub substitutions: Vec<Parts>,
    pub connector: Connector,
}

#[derive(Default)]
pub enum PartKind {
    #[default]
    Simple,
    Group(Parts),
    Subshell(Parts),
    /// An `if` or a `case`.
    Condition(Parts),
    Loop(Parts),
    /// The definition of a function, whose name is the part's first word.
    Function(Parts),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Connector {
    Pipe,
    And,
    Or,
    Background,
    /// The part ends in `;`, in a newline or with the script.
    #[default]
    End,
}
