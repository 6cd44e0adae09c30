//! What is remembered only when an option asks for it, because it takes memory that a verdict does
//! not need.

#[derive(Clone, Default)]
pub struct Extras {
    /// A row for every call.
    pub call_rows: bool,
    /// The rules whose latest match is wanted.
    pub call_rules: Vec<String>,
    /// The newest `init`, as the CLI wrote it.
    pub init_event: bool,
    /// The last result, likewise.
    pub result_event: bool,
}

impl Extras {
    pub fn follows_calls(&self) -> bool {
        self.call_rows || !self.call_rules.is_empty()
    }
}
