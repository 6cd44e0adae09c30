//! How the CLI describes itself at the start of each turn.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Identity {
    pub version: Option<String>,
    pub model: Option<String>,
    pub analytics_disabled: Option<bool>,
    pub api_key_source: Option<String>,
}

#[derive(Clone)]
pub struct McpServer {
    pub name: String,
    pub status: Option<String>,
}

impl McpServer {
    pub fn has_failed(&self) -> bool {
        self.status.as_deref() == Some("failed")
    }

    /// That is common in healthy runs, and so is no problem to warn of.
    pub fn needs_login(&self) -> bool {
        self.status.as_deref() == Some("needs-auth")
    }
}

/// Names that every turn repeats and few gates read, so they are kept in one string, a line each.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameList(pub Box<str>);

impl NameList {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.lines()
    }
}
