//! A solution of a puzzle whose kind is known only at run time.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::{Error, Result};

/// A solution of any puzzle, valid or not. Cloning it is cheap.
///
/// One that an engine found keeps the puzzle's own type, and one that was read keeps its JSON text.
/// Either takes a small part of the memory of a [`Value`], which matters on a large board.
#[derive(Clone)]
pub struct Solution(Arc<dyn Content>);

trait Content: Any + Send + Sync {
    fn text(&self) -> serde_json::Result<Box<RawValue>>;
    fn value(&self) -> serde_json::Result<Value>;
}

impl<S: Serialize + Any + Send + Sync> Content for S {
    fn text(&self) -> serde_json::Result<Box<RawValue>> {
        to_raw_value(self)
    }

    fn value(&self) -> serde_json::Result<Value> {
        serde_json::to_value(self)
    }
}

fn no_json(cause: serde_json::Error) -> Error {
    Error::wrong(format!("the solution has no JSON form: {cause}"))
}

impl Solution {
    /// Wraps a puzzle's own solution, or anything that has the same JSON form.
    pub fn new(solution: impl Serialize + Any + Send + Sync) -> Self {
        Self(Arc::new(solution))
    }

    /// Its JSON form.
    pub fn to_value(&self) -> Result<Value> {
        (*self.0).value().map_err(no_json)
    }

    /// The solution, if it is held as the type `S`.
    pub(crate) fn downcast<S: Any>(&self) -> Option<&S> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// Calls `visit` with the solution as the type `S` of the puzzle `kind`. A solution that is not
    /// even of that form is a wrong one.
    pub(crate) fn visit<S: DeserializeOwned + Any, T>(
        &self,
        kind: &str,
        visit: impl FnOnce(&S) -> Result<T>,
    ) -> Result<T> {
        if let Some(solution) = self.downcast() {
            return visit(solution);
        }
        let text = (*self.0).text().map_err(no_json)?;
        let mut reader = serde_json::Deserializer::from_str(text.get());
        let solution = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
            // The place is one in our copy of the text, and not in the user's file.
            let place = format!(" at line 1 column {}", error.inner().column());
            let cause = error.to_string();
            Error::wrong(format!("this is no {kind} solution: {}", cause.trim_end_matches(&place)))
        })?;
        drop(text);
        visit(&solution)
    }
}

impl From<&Value> for Solution {
    fn from(value: &Value) -> Self {
        Self::new(value.clone())
    }
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (*self.0).text().map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Solution {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::<RawValue>::deserialize(deserializer).map(Self::new)
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str((*self.0).text().map_err(|_| fmt::Error)?.get())
    }
}
