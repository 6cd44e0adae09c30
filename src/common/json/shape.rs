//! Nested structs that are filled in one pass, in place.
//!
//! `#[derive(Deserialize)]` rejects a repeated key and a value of the wrong type, which would lose
//! the event.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{InvalidJson, Json};

/// A type that is filled leniently from JSON: a value of an unexpected type leaves it as it was.
pub trait Shape<'a>: Default {
    fn take_object<M: MapAccess<'a>>(&mut self, members: M) -> Result<(), M::Error> {
        IgnoredAny.visit_map(members).map(drop)
    }

    fn take_array<S: SeqAccess<'a>>(&mut self, items: S) -> Result<(), S::Error> {
        IgnoredAny.visit_seq(items).map(drop)
    }

    fn take_string(&mut self, _: Cow<'a, str>) {}

    /// Fills `self` from the value that `text` starts with, and returns that value as it was
    /// written. `text` must be well-formed Unicode.
    fn fill(&mut self, text: &'a str) -> Result<Json<'a>, InvalidJson> {
        let mut parser = serde_json::Deserializer::from_str(text);
        match Filling(self).deserialize(&mut parser) {
            Ok(()) => Ok(Json(
                &text[..parser.into_iter::<IgnoredAny>().byte_offset()],
            )),
            Err(error) if error.is_eof() => Err(InvalidJson::Unfinished),
            Err(error) => Err(InvalidJson::At(error.column().saturating_sub(1))),
        }
    }
}

/// Declares a struct with the key of each field. A field is a `Json` unless it is given a shape.
/// Further methods of [`Shape`] may follow.
macro_rules! shape {
    ($(#[$doc:meta])* $name:ident { $($field:ident $(: $inner:ident)? = $key:literal,)* } $($method:item)*) => {
        $(#[$doc])*
        #[derive(Default)]
        pub struct $name<'a> {
            $(pub $field: shape!(@type 'a $($inner)?),)*
        }

        impl<'a> Shape<'a> for $name<'a> {
            fn take_object<M: MapAccess<'a>>(&mut self, mut members: M) -> Result<(), M::Error> {
                let mut key = Str::default();
                while members.next_key_seed(Filling(&mut key))?.is_some() {
                    match &*key {
                        $($key => shape!(@take members self.$field $(, $inner)?),)*
                        _ => _ = members.next_value::<IgnoredAny>()?,
                    }
                }
                Ok(())
            }

            $($method)*
        }
    };
    (@type $life:lifetime) => { Json<$life> };
    (@type $life:lifetime $inner:ident) => { $inner<$life> };
    (@take $members:ident $field:expr) => { $field = $members.next_value()? };
    (@take $members:ident $field:expr, $inner:ident) => { $members.next_value_seed(Filling(&mut $field))? };
}
pub(crate) use shape;

/// A string, or empty for any other value. It is quicker than a `Json`, which `serde_json` parses
/// twice.
#[derive(Default)]
pub struct Str<'a>(Cow<'a, str>);

impl<'a> Shape<'a> for Str<'a> {
    fn take_string(&mut self, text: Cow<'a, str>) {
        self.0 = text;
    }
}

impl Str<'_> {
    pub fn get(&self) -> Option<&str> {
        Some(&*self.0).filter(|text| !text.is_empty())
    }
}

impl Deref for Str<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

pub struct Filling<'s, T>(pub &'s mut T);

impl<'a, T: Shape<'a>> DeserializeSeed<'a> for Filling<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'a, T: Shape<'a>> Visitor<'a> for Filling<'_, T> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_map<M: MapAccess<'a>>(self, members: M) -> Result<(), M::Error> {
        self.0.take_object(members)
    }

    fn visit_seq<S: SeqAccess<'a>>(self, items: S) -> Result<(), S::Error> {
        self.0.take_array(items)
    }

    fn visit_borrowed_str<E: Error>(self, text: &'a str) -> Result<(), E> {
        self.0.take_string(Cow::Borrowed(text));
        Ok(())
    }

    fn visit_str<E: Error>(self, unescaped: &str) -> Result<(), E> {
        self.0.take_string(Cow::Owned(unescaped.into()));
        Ok(())
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E: Error>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E: Error>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E: Error>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E: Error>(self, _: f64) -> Result<(), E> {
        Ok(())
    }
}
