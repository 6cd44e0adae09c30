//! Values separated by tabs, escaped as by jq's `@tsv`.

/// Formats one tab-separated row. It includes the newline, so that a row of one empty value is
/// still a line.
pub fn row(values: impl IntoIterator<Item = Option<impl AsRef<str>>>) -> String {
    let escape = |text: &str| {
        text.replace('\\', r"\\")
            .replace('\t', r"\t")
            .replace('\n', r"\n")
            .replace('\r', r"\r")
    };
    let cells = values
        .into_iter()
        .map(|value| value.map_or("null".into(), |value| escape(value.as_ref())));
    Vec::from_iter(cells).join("\t") + "\n"
}
