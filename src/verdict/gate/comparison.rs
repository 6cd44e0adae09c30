//! The argument of `--require`: one comparison, not a language.

use std::cmp::Ordering;

use crate::error::BadValue;
use crate::output::escape::shorten;
use crate::report::fields::Path;
use crate::report::{Count, Report};
use crate::verdict::Verdict;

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
    path: Path,
    operator: Operator,
    value: String,
}

impl Comparison {
    pub fn parse(text: &str) -> Result<Self, BadValue> {
        let found = OPERATORS
            .iter()
            .filter_map(|(spelling, operator)| Some((text.split_once(spelling)?, *operator)));
        let ((field, value), operator) = found
            .min_by_key(|((field, _), _)| field.len())
            .ok_or(BadValue::NoOperator)?;
        let (path, value) = (Path::parse(field.trim())?, value.trim());
        match operator {
            _ if path.depends_on_gates() => Err(BadValue::FieldOfVerdict),
            Less | AtMost | Greater | AtLeast if number(value).is_none() => {
                Err(BadValue::NotANumber)
            }
            Contains if value.is_empty() => Err(BadValue::Empty),
            _ => Ok(Self {
                as_given: text.into(),
                path,
                operator,
                value: value.into(),
            }),
        }
    }

    /// Why it does not hold, if it does not.
    pub fn failure(&self, report: &Report, verdict: &Verdict) -> Option<String> {
        let Self {
            as_given,
            path,
            operator,
            ..
        } = self;
        let found = match self.path.get(report, verdict) {
            Count::Exact(found) if self.holds(&found) => return None,
            Count::AtLeast(found)
                if matches!(operator, Greater | AtLeast) && self.holds(&found) =>
            {
                return None;
            }
            Count::Exact(found) if found.trim().is_empty() => "empty".into(),
            Count::Exact(found) => shorten(&found).into(),
            Count::AtLeast(found) => {
                format!("{} or more, since evidence is missing", shorten(&found))
            }
            Count::Unknown => "null".into(),
        };
        Some(format!("{as_given}, but {path} is {found}"))
    }

    fn holds(&self, found: &str) -> bool {
        let order = compare_numbers(found.trim(), &self.value);
        // `--get` prints text the same with and without its last newline.
        let is_equal = order.map_or(
            found.strip_suffix('\n').unwrap_or(found) == self.value,
            Ordering::is_eq,
        );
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
