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

    /// Whether the server only waits for a login. That is common in healthy runs, so it gets no
    /// warning.
    pub fn needs_login(&self) -> bool {
        self.status.as_deref() == Some("needs-auth")
    }
}

/// A list of names in one string, a line each. Every turn repeats these lists, and few gates read
/// them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameList(pub std::sync::Arc<str>);

impl NameList {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.lines()
    }
}
