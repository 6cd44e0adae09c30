//! Patterns for text: a whole target or a host.

use crate::claude::names::Wildcard;

/// A pattern for a whole text, which matches if any of its readings does.
#[derive(Clone)]
pub struct TextPattern(Vec<Wildcard>);

impl TextPattern {
    pub fn new(pattern: &str) -> Self {
        Self(
            readings(pattern)
                .iter()
                .map(|reading| Wildcard::new(reading))
                .collect(),
        )
    }

    pub fn matches(&self, text: &str) -> bool {
        self.0.iter().any(|reading| reading.matches(text))
    }
}

/// Returns the ways to read `pattern`, whose closing ` *` or `:*` may stand for nothing.
fn readings(pattern: &str) -> Vec<String> {
    let Some(stem) = stem(pattern) else {
        return vec![pattern.into()];
    };
    let mut readings = vec![stem.into(), format!("{stem} *"), pattern.into()];
    readings.dedup();
    readings
}

/// Returns what comes before a closing ` *` or `:*`.
pub fn stem(pattern: &str) -> Option<&str> {
    pattern.strip_suffix(":*").or(pattern.strip_suffix(" *"))
}

/// A pattern for host names, in which only a leading `*` stands for more than one label.
#[derive(Clone)]
pub struct HostPattern {
    labels: Vec<Wildcard>,
    takes_more_labels: bool,
}

impl HostPattern {
    pub fn new(pattern: &str) -> Self {
        let labels = pattern.trim_end_matches('.').rsplit('.');
        Self {
            labels: labels.map(Wildcard::new_case_insensitive).collect(),
            takes_more_labels: pattern.starts_with('*'),
        }
    }

    pub fn matches(&self, url: &str) -> bool {
        let most = self.labels.len() + usize::from(!self.takes_more_labels);
        let found = Vec::from_iter(host(url).rsplitn(most, '.'));
        let mut pairs = self.labels.iter().zip(&found);
        found.len() == self.labels.len() && pairs.all(|(label, found)| label.matches(found))
    }
}

/// Returns a URL's host, without a user, a port or a closing dot.
fn host(url: &str) -> &str {
    let after_scheme = match url.split_once("//") {
        Some((scheme, rest)) if !scheme.contains(['/', '?', '#']) => rest,
        _ => url,
    };
    let authority = after_scheme
        .split(['/', '\\', '?', '#'])
        .next()
        .unwrap_or_default();
    let with_port = authority.rsplit('@').next().unwrap_or_default();
    let host = match with_port.rsplit_once(':') {
        Some((host, port)) if !port.ends_with(']') => host,
        _ => with_port,
    };
    host.trim_end_matches('.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_the_whole_text() {
        for (pattern, text, matches) in [
            ("git push *", "git push", true),
            ("git push:*", "git push -f", true),
            ("npm run test:*", "npm run test:unit", true),
            ("npm run test *", "npm run test:unit", false),
            ("git push *", "git pushy", false),
            ("git push", "git push -f", false),
            ("*.md", "docs/a.md", true),
            ("l?", "ls", false),
        ] {
            assert_eq!(
                TextPattern::new(pattern).matches(text),
                matches,
                "{pattern} on {text}"
            );
        }
    }

    #[test]
    fn a_host_is_no_other_part_of_its_url() {
        for url in [
            "https://a.test",
            "https://b.test:x@a.test.:8443/c.test",
            r"https://a.test\@b.test",
            "a.test/?to=https://b.test",
        ] {
            assert_eq!(host(url), "a.test", "{url}");
        }
        assert_eq!(host("http://[::1]/"), "[::1]");
    }
}
