//! The argument of `--require`: one comparison, not a language.

use std::cmp::Ordering;

use crate::common::excerpt::shorten;
use crate::common::json::Json;
use crate::common::message::Message;
use crate::error::BadValue;
use crate::report::Figure;
use crate::report::fields::{FieldPath, FieldValue, Source, field_of};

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

/// The spellings of each operator. The longer ones come first, so that `>=` is not taken for `>`.
const OPERATORS: [(&str, Operator); 11] = [
    ("!==", NotEqual),
    ("===", Equal),
    ("==", Equal),
    ("!=", NotEqual),
    ("<=", AtMost),
    (">=", AtLeast),
    ("!~", Lacks),
    ("=", Equal),
    ("<", Less),
    (">", Greater),
    ("~", Contains),
];

/// The words and signs that people put between two comparisons.
const JOINERS: [&str; 6] = ["&&", "||", ",", ";", " and ", " or "];

#[derive(Clone)]
pub struct Comparison {
    as_given: String,
    pub path: FieldPath,
    operator: Operator,
    value: String,
}

impl Comparison {
    pub fn parse(text: &str) -> Result<Self, BadValue> {
        let (field, operator, value) = split_at_operator(text).ok_or(BadValue::NoOperator)?;
        let path = FieldPath::parse(field)?;
        let comparisons = split_comparisons(text);
        if comparisons.len() > 1 {
            return Err(BadValue::SeveralComparisons(comparisons));
        }
        if matches!(path.field.source, Source::ExitStatus | Source::Failures) {
            return Err(BadValue::FieldOfVerdict);
        }
        if matches!(operator, Less | AtMost | Greater | AtLeast) && number(value).is_none() {
            return Err(BadValue::NotANumber);
        }
        if operator == Contains && value.is_empty() {
            return Err(BadValue::Empty);
        }
        let is_regex = value.contains('|') || value.contains(".*") || value.starts_with('^');
        if operator == Lacks && is_regex && unquoted(value).is_none() {
            return Err(BadValue::Regex);
        }
        Ok(Self {
            as_given: text.into(),
            path,
            operator,
            value: value.into(),
        })
    }

    /// Says why the comparison does not hold for the value of its `field`, if it does not.
    pub fn failure(&self, field: &FieldValue) -> Option<Message> {
        let picked = field
            .value()
            .map(|whole| self.path.pick_each(Json::from(&**whole)));
        for item in picked.unwrap_or_else(|| vec![None]) {
            let item = item.as_deref().map(Json::from);
            if !item.is_some_and(|item| self.holds(item)) {
                return Some(self.describe(field.with_value(item.map(Json::to_plain_text))));
            }
        }
        let doubt = field
            .missing()
            .filter(|_| !self.holds_for_more())?
            .brief_explanation();
        Some(doubt.led_by(&format!("{} is in doubt, since ", self.as_given)))
    }

    /// Whether a comparison that holds for a lower bound holds for any larger figure or longer
    /// list.
    fn holds_for_more(&self) -> bool {
        let is_not_empty =
            self.operator == NotEqual && unquoted(&self.value).unwrap_or(&self.value) == "[]";
        !self.path.has_star_step() && (matches!(self.operator, Greater | AtLeast) || is_not_empty)
    }

    /// Words the failure of the comparison on the value `found`.
    fn describe(&self, found: Figure<String>) -> Message {
        let (test, path) = (&self.as_given, &self.path);
        let doubt = match found {
            Figure::AtLeast(_, missing) => Some(missing.brief_explanation()),
            Figure::Exact(_) | Figure::Unknown(_) => None,
        };
        let shown = match found.value() {
            None => "null".into(),
            Some(found) if path.may_hold_tool_input() => {
                let message = match doubt {
                    Some(doubt) if found == "[]" => {
                        return doubt.led_by(&format!("{test} is in doubt, since "));
                    }
                    None if found == "[]" => {
                        return Message::new(format!("{test}, but {path} is []"));
                    }
                    Some(doubt) => doubt.led_by(&format!("{test} does not hold, and ")),
                    None => Message::new(format!("{test} does not hold")),
                };
                return message.point_to(
                    format!("--get {path}"),
                    "prints what was found, which may hold secrets",
                );
            }
            Some(found) if found.trim().is_empty() => "empty".into(),
            Some(found) => shorten(found),
        };
        let subject = if path.has_star_step() { "one of " } else { "" };
        match doubt {
            Some(doubt) => doubt.led_by(&format!(
                "{test}, but {subject}{path} is {shown} or more, since "
            )),
            None => Message::new(format!("{test}, but {subject}{path} is {shown}")),
        }
    }

    fn holds(&self, json: Json) -> bool {
        let (mut found, mut typed) = (json.to_plain_text(), self.value.clone());
        if json.is_object() || json.is_array() {
            found = without_json_spacing(&found);
            typed = without_json_spacing(&typed);
        }
        let order = compare_numbers(found.trim(), &typed);
        // The quotes may be the value's own, or the habit of another language.
        let readings = [&typed, unquoted(&typed).unwrap_or(&typed)];
        match self.operator {
            Equal => readings.iter().any(|value| is_equal(&found, value)),
            NotEqual => !readings.iter().any(|value| is_equal(&found, value)),
            Less => order.is_some_and(Ordering::is_lt),
            AtMost => order.is_some_and(Ordering::is_le),
            Greater => order.is_some_and(Ordering::is_gt),
            AtLeast => order.is_some_and(Ordering::is_ge),
            // Of the two readings, each of these takes the one that is harder to pass.
            Contains => found.contains(&typed),
            Lacks => !readings.iter().any(|value| found.contains(value)),
        }
    }
}

/// Drops the spaces after `":` and `,`, which people type in JSON and the report does not have.
fn without_json_spacing(text: &str) -> String {
    let mut compact = String::with_capacity(text.len());
    for c in text.chars() {
        if c != ' ' || !(compact.ends_with(',') || compact.ends_with("\":")) {
            compact.push(c);
        }
    }
    compact
}

fn is_equal(found: &str, value: &str) -> bool {
    if let Some(order) = compare_numbers(found.trim(), value) {
        return order.is_eq();
    }
    // `--get` prints text the same with and without its last newline.
    let found = found.strip_suffix('\n').unwrap_or(found);
    let is_boolean = matches!(&*value.to_lowercase(), "true" | "false");
    found == value || (is_boolean && found.eq_ignore_ascii_case(value))
}

/// Returns the text between the quotes that enclose `value`, if they do.
fn unquoted(value: &str) -> Option<&str> {
    let between = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    between('"').or_else(|| between('\''))
}

/// Splits `text` into its comparisons. Otherwise a second one would pass for a part of the first
/// one's value, and make `!=` always hold.
fn split_comparisons(text: &str) -> Vec<String> {
    let mut comparisons = Vec::new();
    let mut rest = text;
    while let Some((first, others)) = split_first_comparison(rest) {
        comparisons.push(first.trim().into());
        rest = others;
    }
    comparisons.push(rest.trim().into());
    comparisons
}

fn split_first_comparison(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_end();
    let (_, _, value) = split_at_operator(text)?;
    // `"a" && answer="b"` starts and ends with a quote too.
    if unquoted(value).is_some_and(|inner| !inner.contains(&value[..1])) {
        return None;
    }
    let value_start = text.len() - value.len();
    let lowercase = text.to_ascii_lowercase();
    for (at, _) in text.char_indices().skip_while(|(at, _)| *at < value_start) {
        for joiner in JOINERS {
            if lowercase[at..].starts_with(joiner) && starts_comparison(&text[at + joiner.len()..])
            {
                return Some((&text[..at], &text[at + joiner.len()..]));
            }
        }
    }
    None
}

fn starts_comparison(text: &str) -> bool {
    let field = split_at_operator(text).map(|(field, _, _)| field.trim_start_matches(['(', '.']));
    field.and_then(field_of).is_some()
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

    /// Whether `test`, which is an operator and a value, holds for `found`.
    fn holds(found: &str, test: &str) -> bool {
        let comparison = Comparison::parse(&format!("answer{test}")).unwrap();
        comparison
            .failure(&crate::report::fields::stated(found))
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
    fn a_value_matches_with_or_without_its_quotes() {
        for test in [
            "=fail",
            "==fail",
            "===fail",
            r#"="fail""#,
            "== 'fail'",
            "!=pass",
            r#"!=="pass""#,
        ] {
            assert!(holds("fail", test), "{test}");
        }
        for test in [r#"!="fail""#, "!= 'fail'", "!==fail", r#"="fail'"#] {
            assert!(!holds("fail", test), "{test}");
        }
        assert!(holds(r#""hi""#, r#"="hi""#));
        assert!(holds("1.0", r#"="1""#));
    }

    #[test]
    fn only_booleans_match_in_any_case() {
        assert!(holds("false", "=FALSE"));
        assert!(!holds("true", "!=True"));
        assert!(!holds("fail", "=FAIL"));
    }

    #[test]
    fn quotes_make_neither_kind_of_search_easier_to_pass() {
        assert!(!holds("Hello", r#"~"Hel""#));
        assert!(!holds("Hello", r#"!~"Hel""#));
        assert!(holds("Hello", r#"!~"Bye""#));
    }

    #[test]
    fn comparisons_that_are_joined_are_told_apart() {
        for joiner in ["&&", " || ", ",", "; ", " and ", " OR "] {
            let each = [r#"answer!="a""#, "tools.Bash > 0", r#"status="ok""#];
            assert_eq!(split_comparisons(&each.join(joiner)), each, "{joiner}");
        }
        for one in [
            "answer!~make && make test",
            r#"answer!~"x, turns=9""#,
            "answer~a, b=c",
            "structured_output.a,turns=1",
        ] {
            assert_eq!(split_comparisons(one), [one]);
        }
    }

    #[test]
    fn null_fails_even_a_negation() {
        let comparison = Comparison::parse("answer!=a").unwrap();
        let failure = comparison.failure(&Figure::stated(None));
        assert_eq!(
            failure.unwrap().to_string(),
            "answer!=a, but answer is null"
        );
    }
}
