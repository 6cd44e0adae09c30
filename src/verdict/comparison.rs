//! The argument of `--require`: one comparison, not a language.

use std::cmp::Ordering;

use crate::error::BadValue;
use crate::report::Figure;
use crate::report::fields::{Path, Source};
use crate::stream::excerpt::shorten;

#[derive(Clone, Copy, PartialEq)]
enum Operator {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Contains,
    Lacks,
}
use Operator::*;

/// The longer spellings come first.
const OPERATORS: [(&str, Operator); 8] = [
    ("!=", NotEqual),
    ("<=", AtMost),
    (">=", AtLeast),
    ("!~", Lacks),
    ("=", Equal),
    ("<", Less),
    (">", Greater),
    ("~", Contains),
];

#[derive(Clone)]
pub struct Comparison {
    as_given: String,
    pub path: Path,
    operator: Operator,
    value: String,
}

impl Comparison {
    pub fn parse(text: &str) -> Result<Self, BadValue> {
        let (field, operator, value) = split_at_operator(text).ok_or(BadValue::NoOperator)?;
        let path = Path::parse(field)?;
        if matches!(path.field.source, Source::ExitStatus | Source::Failures) {
            return Err(BadValue::FieldOfVerdict);
        }
        if matches!(operator, Less | AtMost | Greater | AtLeast) && number(value).is_none() {
            return Err(BadValue::NotANumber);
        }
        if operator == Contains && value.is_empty() {
            return Err(BadValue::Empty);
        }
        Ok(Self {
            as_given: text.into(),
            path,
            operator,
            value: value.into(),
        })
    }

    /// Why it does not hold of what its path `found`, if it does not.
    pub fn failure(&self, found: &Figure<String>) -> Option<String> {
        let is_lower_bound = found.lowered_by().is_some();
        // The true figure may be any larger one.
        let can_be_shown = !is_lower_bound || matches!(self.operator, Greater | AtLeast);
        let shown = match found.value() {
            None => "null".into(),
            Some(found) if can_be_shown && self.holds(found) => return None,
            Some(found) if is_lower_bound => {
                format!("{} or more, since evidence is missing", shorten(found))
            }
            Some(found) if found.trim().is_empty() => "empty".into(),
            Some(found) => shorten(found).into(),
        };
        Some(format!("{}, but {} is {shown}", self.as_given, self.path))
    }

    fn holds(&self, found: &str) -> bool {
        let order = compare_numbers(found.trim(), &self.value);
        let is_equal = match order {
            Some(order) => order.is_eq(),
            // `--get` prints text the same with and without its last newline.
            None => found.strip_suffix('\n').unwrap_or(found) == self.value,
        };
        match self.operator {
            Equal => is_equal,
            NotEqual => !is_equal,
            Less => order.is_some_and(Ordering::is_lt),
            AtMost => order.is_some_and(Ordering::is_le),
            Greater => order.is_some_and(Ordering::is_gt),
            AtLeast => order.is_some_and(Ordering::is_ge),
            Contains => found.contains(&self.value),
            Lacks => !found.contains(&self.value),
        }
    }
}

/// The first operator in `text`, and what stands on each side of it, trimmed.
fn split_at_operator(text: &str) -> Option<(&str, Operator, &str)> {
    for (at, _) in text.char_indices() {
        for (spelling, operator) in OPERATORS {
            if let Some(value) = text[at..].strip_prefix(spelling) {
                return Some((text[..at].trim(), operator, value.trim()));
            }
        }
    }
    None
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn compare_numbers(one: &str, other: &str) -> Option<Ordering> {
    match (one.parse::<i128>(), other.parse()) {
        // As floats, long ids that differ would be equal.
        (Ok(one), Ok(other)) => Some(one.cmp(&other)),
        _ => number(one)?.partial_cmp(&number(other)?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `test` is an operator and a value.
    fn holds(found: &str, test: &str) -> bool {
        let comparison = Comparison::parse(&format!("answer{test}")).unwrap();
        comparison
            .failure(&Figure::stated(Some(found.into())))
            .is_none()
    }

    #[test]
    fn the_first_operator_ends_the_field() {
        assert!(holds("a=b", "~=b"));
        assert!(holds("<b", " = <b "));
        assert!(!holds("a", "!=a"));
    }

    #[test]
    fn numbers_compare_by_value_and_text_by_spelling() {
        assert!(holds("10", "=1e1"));
        assert!(holds("10", ">9"));
        assert!(!holds("9007199254740993", "=9007199254740992"));
        assert!(!holds("ten", "=Ten"));
        assert!(!holds("ten", ">9"));
    }

    #[test]
    fn null_fails_even_a_negation() {
        let comparison = Comparison::parse("answer!=a").unwrap();
        let failure = comparison.failure(&Figure::stated(None));
        assert_eq!(failure.unwrap(), "answer!=a, but answer is null");
    }
}
