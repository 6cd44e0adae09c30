//! A forgiving view of JSON text.
//!
//! `serde_json::Value` would reject deep nesting and lose a number's digits, and a derived struct
//! would reject a whole event for one field of the wrong type. Here such a field is simply absent.

pub mod shape;
mod unicode;

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

pub use unicode::well_formed;

/// One valid JSON value without surrounding space, or the empty text for a value that is absent.
#[derive(Clone, Copy, Default)]
pub struct Json<'a>(&'a str);

/// Why some text does not start with a JSON value.
pub enum InvalidJson {
    /// The text is valid as far as it goes.
    Unfinished,
    /// The text is wrong near this offset in its last line.
    At(usize),
}

/// Returns the JSON value that `text` starts with.
pub fn first_value(text: &str) -> Option<Json<'_>> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values
        .next()?
        .ok()
        .map(|_| Json(&text[..values.byte_offset()]))
}

/// Puts the JSON value `valid` on one line; see [`Json::compact`].
pub fn compact(valid: &str) -> String {
    Json(valid).compact()
}

/// Whether two valid values differ in nothing but their spacing, escapes and order of keys.
pub fn is_same_value(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(serde_json::from_str::<serde_json::Value>);
    matches!((one, other), (Ok(one), Ok(other)) if one == other)
}

/// Returns `text` as a JSON string.
pub fn quote(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

impl<'a> From<&'a RawValue> for Json<'a> {
    fn from(raw: &'a RawValue) -> Self {
        Self(raw.get())
    }
}

impl<'a> Deserialize<'a> for Json<'a> {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(from).map(Self::from)
    }
}

impl<'a> Json<'a> {
    pub fn as_str(self) -> &'a str {
        self.0
    }

    pub fn is_present(self) -> bool {
        !self.0.is_empty()
    }

    pub fn is_absent_or_null(self) -> bool {
        matches!(self.0, "" | "null")
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_empty_object(self) -> bool {
        self.0
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_ascii_start() == "}")
    }

    pub fn is_array(self) -> bool {
        self.0.starts_with('[')
    }

    pub fn is_true(self) -> bool {
        self.0 == "true"
    }

    pub fn is_str(self, expected: &str) -> bool {
        self.str().is_some_and(|text| text == expected)
    }

    pub fn bool(self) -> Option<bool> {
        self.0.parse().ok()
    }

    pub fn number(self) -> Option<f64> {
        self.0.parse().ok().filter(|n: &f64| n.is_finite())
    }

    pub fn count(self) -> Option<u64> {
        if !self.is_present() {
            return None;
        }
        self.0
            .parse()
            .ok()
            .or_else(|| self.number().filter(|n| *n >= 0.0).map(|n| n as u64))
    }

    pub fn str(self) -> Option<Cow<'a, str>> {
        let inner = self.0.strip_prefix('"')?.strip_suffix('"')?;
        match memchr::memchr(b'\\', inner.as_bytes()) {
            None => Some(Cow::Borrowed(inner)),
            Some(_) => serde_json::from_str(self.0).ok().map(Cow::Owned),
        }
    }

    /// Returns a string's content, or a number or a boolean as it was written.
    pub fn scalar(self) -> Option<Cow<'a, str>> {
        if self.is_absent_or_null() || self.is_object() || self.is_array() {
            return None;
        }
        Some(self.str().unwrap_or(self.0.into()))
    }

    /// Returns a string's content, or any other value as it was written.
    pub fn to_plain_text(self) -> String {
        self.str().unwrap_or(self.0.into()).into()
    }

    /// Returns this value if it is a string that is not empty.
    pub fn text(self) -> Option<Cow<'a, str>> {
        self.str().filter(|text| !text.is_empty())
    }

    pub fn owned_text(self) -> Option<String> {
        self.text().map(Cow::into_owned)
    }

    /// Returns the named members of an object, which it finds in one pass.
    pub fn fields<const N: usize>(self, names: [&str; N]) -> [Self; N] {
        let mut found = [Self::default(); N];
        self.each_member(|key, value| {
            if let Some(at) = names.iter().position(|name| *name == key) {
                found[at] = value;
            }
        });
        found
    }

    pub fn field(self, name: &str) -> Self {
        self.fields([name])[0]
    }

    pub fn each_member(self, mut visit: impl FnMut(&str, Self)) {
        if self.is_object() {
            self.each_child(|key, value| visit(&key.str().unwrap_or_default(), value));
        }
    }

    pub fn each_item(self, mut visit: impl FnMut(Self)) {
        if self.is_array() {
            self.each_child(|_, item| visit(item));
        }
    }

    /// Returns the item at `position` of an array, counted from 0.
    pub fn item(self, position: usize) -> Self {
        let (mut found, mut positions) = (Self::default(), 0..);
        self.each_item(|item| {
            if positions.next() == Some(position) {
                found = item;
            }
        });
        found
    }

    pub fn filter_items<T>(self, mut pick: impl FnMut(Self) -> Option<T>) -> Vec<T> {
        let mut picked = Vec::new();
        self.each_item(|item| picked.extend(pick(item)));
        picked
    }

    fn each_child(self, visit: impl FnMut(Self, Self)) {
        // The text is valid, so this cannot fail.
        let _ = serde_json::Deserializer::from_str(self.0).deserialize_any(Children(visit));
    }

    /// Returns this value on one line. Keys keep their order and numbers their digits, and strings
    /// are encoded anew.
    pub fn compact(self) -> String {
        let mut compact = String::with_capacity(self.0.len());
        let mut rest = self.0;
        loop {
            let (between, from_quote) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
            compact.extend(between.split_ascii_whitespace());
            let Some(string) = first_value(from_quote) else {
                return compact;
            };
            compact += &quote(&string.str().unwrap_or_default());
            rest = &from_quote[string.0.len()..];
        }
    }
}

/// A visitor that calls its function with each key and value. An array's items have no keys.
struct Children<F>(F);

impl<'a, F: FnMut(Json<'a>, Json<'a>)> Visitor<'a> for Children<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> Result<(), A::Error> {
        while let Some((key, value)) = members.next_entry()? {
            self.0(key, value);
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.0(Json::default(), item);
        }
        Ok(())
    }
}
