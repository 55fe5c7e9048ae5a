//! JSON that is kept as text until it is needed, since a parsed value can be a hundred times larger.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RawJson(Box<RawValue>);

impl RawJson {
    pub fn of(value: &Value) -> Self {
        Self(serde_json::value::to_raw_value(value).expect("any value can be written"))
    }

    pub fn of_list(values: &[Value]) -> Self {
        Self(serde_json::value::to_raw_value(values).expect("any value can be written"))
    }

    pub fn text(&self) -> &str {
        self.0.get()
    }

    /// About the most bytes that it can take once parsed.
    pub fn weight(&self) -> usize {
        let (mut weight, mut quoted, mut escaped) = (self.text().len(), false, false);
        for byte in self.text().bytes() {
            match byte {
                _ if escaped => escaped = false,
                b'\\' => escaped = true,
                b'"' => quoted = !quoted,
                b',' if !quoted => weight = weight.saturating_add(200),
                b'[' | b'{' if !quoted => weight = weight.saturating_add(500),
                _ => {}
            }
        }
        weight
    }

    /// Parses it, unless that could take more than `most` bytes.
    pub fn parse_within(&self, most: usize) -> Result<Value, String> {
        if self.weight() > most {
            return Err("it holds far more than a game can have put there".to_owned());
        }
        serde_json::from_str(self.text()).map_err(|error| error.to_string())
    }
}
