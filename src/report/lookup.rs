//! A look-up in one of the errata's tables, with its working.

use super::{Templates, one_line};
use crate::rules::errata::{self, Mode, WillLevel};
use anyhow::ensure;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, Serialize)]
#[serde(tag = "table", rename_all = "lowercase")]
pub enum Lookup {
    March { mode: Mode, die: u32, units: u32, staff: bool },
    Supply { die: u32, besieged: bool },
    Rally { die: u32, will: WillLevel },
    Will { die: u32 },
    Loss { cf: u32, percent: u32 },
}

impl Lookup {
    /// The table's cell, and the same in words.
    pub fn answer(self, templates: &Templates) -> anyhow::Result<(Value, String)> {
        let (result, modifier) = match self {
            Self::March { mode, die, units, staff } => (
                json!(errata::march(mode, die, units, staff)),
                errata::size_modifier(units) + i32::from(staff) * errata::STAFF_BONUS,
            ),
            Self::Supply { die, besieged } => {
                (json!(errata::supply(die, besieged)), i32::from(besieged) * errata::BESIEGED)
            }
            Self::Rally { die, will } => (json!(errata::rally(die, will)), will.rally_modifier()),
            Self::Will { die } => (json!(errata::will(die).change()), 0),
            Self::Loss { cf, percent } => {
                ensure!(
                    [10, 20, 30, 40, 50].contains(&percent),
                    "the table has 10, 20, 30, 40 and 50 percent"
                );
                (json!(errata::loss(cf, percent)), 0)
            }
        };
        let facts = json!({ "asked": self, "modifier": modifier, "result": result });
        Ok((result, one_line(&templates.render("lookup.txt", facts)?)))
    }
}
