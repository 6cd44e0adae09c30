//! A forgiving view of valid JSON text.
//!
//! `serde_json::Value` would reject lone surrogates and deep nesting, and a derived struct would
//! reject a whole event for one field of the wrong type. Here such a field is simply absent.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

/// One valid JSON value without surrounding space, or the empty text for a value that is absent.
#[derive(Clone, Copy, Default)]
pub struct Json<'a>(&'a str);

/// Why some bytes do not start with a JSON value.
pub enum Invalid {
    /// Valid as far as they go.
    Unfinished,
    /// Wrong near this offset in their last line.
    At(usize),
}

/// The length of the JSON value that `bytes` starts with. Invalid UTF-8 in strings is let through.
pub fn measure(bytes: &[u8]) -> Result<usize, Invalid> {
    let mut values = Deserializer::from_slice(bytes).into_iter::<IgnoredAny>();
    match values.next() {
        Some(Ok(_)) => Ok(values.byte_offset()),
        Some(Err(error)) if !error.is_eof() => Err(Invalid::At(error.column().saturating_sub(1))),
        _ => Err(Invalid::Unfinished),
    }
}

/// `text` as a JSON string.
pub fn quote(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

impl<'a> Json<'a> {
    /// `text` must have passed [`measure`], or come from [`Json::compact`].
    pub fn from_valid(text: &'a str) -> Self {
        Self(text)
    }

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

    pub fn is_array(self) -> bool {
        self.0.starts_with('[')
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
        self.number().filter(|n| *n >= 0.0).map(|n| n as u64)
    }

    pub fn str(self) -> Option<Cow<'a, str>> {
        self.0.strip_prefix('"')?.strip_suffix('"').map(unescape)
    }

    /// A string that is not empty.
    pub fn text(self) -> Option<String> {
        self.str().filter(|s| !s.is_empty()).map(Cow::into_owned)
    }

    /// The named members of an object, found in one pass.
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

    pub fn filter_items<T>(self, mut pick: impl FnMut(Self) -> Option<T>) -> Vec<T> {
        let mut picked = Vec::new();
        self.each_item(|item| picked.extend(pick(item)));
        picked
    }

    fn each_child(self, visit: impl FnMut(Self, Self)) {
        // The text is valid, so this cannot fail.
        let _ = Deserializer::from_str(self.0).deserialize_any(Children(visit));
    }

    /// The same value on one line: keys in their order, numbers with their digits, strings re-encoded.
    pub fn compact(self) -> String {
        let mut compact = String::with_capacity(self.0.len());
        let mut rest = self.0;
        loop {
            let (between, string) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
            compact.extend(between.split_ascii_whitespace());
            let Ok(length) = measure(string.as_bytes()) else {
                return compact;
            };
            replace_escapes(&string[..length], &mut compact, |compact, c| {
                let quoted = quote(c.encode_utf8(&mut [0; 4]));
                compact.push_str(&quoted[1..quoted.len() - 1]);
            });
            rest = &string[length..];
        }
    }
}

/// Calls its function with each key and value; an array's keys are absent.
struct Children<F>(F);

impl<'a, F: FnMut(Json<'a>, Json<'a>)> Visitor<'a> for Children<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> Result<(), A::Error> {
        while let Some((key, value)) = members.next_entry::<&RawValue, &RawValue>()? {
            self.0(Json(key.get()), Json(value.get()));
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<&RawValue>()? {
            self.0(Json::default(), Json(item.get()));
        }
        Ok(())
    }
}

fn unescape(escaped: &str) -> Cow<'_, str> {
    if !escaped.contains('\\') {
        return Cow::Borrowed(escaped);
    }
    let mut text = String::with_capacity(escaped.len());
    replace_escapes(escaped, &mut text, String::push);
    Cow::Owned(text)
}

/// Appends `escaped` to `out`, leaving each escaped character to `push`.
///
/// The CLI cuts text between the halves of a surrogate pair, and `serde_json` has no lossy mode.
fn replace_escapes(mut escaped: &str, out: &mut String, push: impl Fn(&mut String, char)) {
    while let Some(at) = escaped.find('\\') {
        out.push_str(&escaped[..at]);
        escaped = &escaped[at..];
        for c in char::decode_utf16(std::iter::from_fn(|| take_escape(&mut escaped))) {
            push(out, c.unwrap_or(char::REPLACEMENT_CHARACTER));
        }
    }
    out.push_str(escaped);
}

/// Removes the escape that `text` starts with, and gives its UTF-16 unit.
fn take_escape(text: &mut &str) -> Option<u16> {
    *text = text.strip_prefix('\\')?;
    let (unit, length) = match text.bytes().next()? {
        b'u' => (u16::from_str_radix(text.get(1..5)?, 16).ok()?, 5),
        b'b' => (0x08, 1),
        b't' => (0x09, 1),
        b'n' => (0x0a, 1),
        b'f' => (0x0c, 1),
        b'r' => (0x0d, 1),
        itself => (itself.into(), 1),
    };
    *text = text.get(length..)?;
    Some(unit)
}
