//! Ed25519 keys and signatures, written as lower-case hex.

use ed25519_dalek::{Signer, VerifyingKey};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PublicKey([u8; 32]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Signature([u8; 64]);

/// It has neither `Debug` nor `Display`, so that it cannot slip into a log.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PrivateKey(ed25519_dalek::SigningKey);

impl PrivateKey {
    pub fn random() -> Result<Self, getrandom::Error> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed)?;
        Ok(Self(seed.into()))
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(self.0.verifying_key().to_bytes())
    }

    pub fn sign(&self, text: &str) -> Signature {
        Signature(self.0.sign(text.as_bytes()).to_bytes())
    }
}

impl PublicKey {
    /// Strictly: a weak key could sign anything, and a second form of a signature would give a line two seals.
    pub fn has_signed(self, text: &str, signature: Signature) -> bool {
        let signature = ed25519_dalek::Signature::from_bytes(&signature.0);
        VerifyingKey::from_bytes(&self.0)
            .is_ok_and(|key| key.verify_strict(text.as_bytes(), &signature).is_ok())
    }
}

pub fn from_hex<const N: usize>(text: &str) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    let lower = !text.bytes().any(|digit| digit.is_ascii_uppercase());
    (lower && hex::decode_to_slice(text, &mut bytes).is_ok()).then_some(bytes)
}

macro_rules! written_as_hex {
    ($name:ident, $fault:literal) => {
        impl FromStr for $name {
            type Err = &'static str;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                from_hex(text).map(Self).ok_or($fault)
            }
        }

        impl TryFrom<String> for $name {
            type Error = &'static str;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                text.parse()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&hex::encode(self.0))
            }
        }

        impl From<$name> for String {
            fn from(value: $name) -> Self {
                value.to_string()
            }
        }
    };
}
pub(crate) use written_as_hex;

written_as_hex!(PublicKey, "a key is 64 lower-case hex digits");
written_as_hex!(Signature, "a signature is 128 lower-case hex digits");

impl TryFrom<String> for PrivateKey {
    type Error = &'static str;

    fn try_from(seed: String) -> Result<Self, Self::Error> {
        from_hex::<32>(&seed).map(|seed| Self(seed.into())).ok_or("the signing key is damaged")
    }
}

impl From<PrivateKey> for String {
    fn from(key: PrivateKey) -> Self {
        hex::encode(key.0.to_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_of_small_order_has_signed_nothing() {
        // The neutral point as the key and as R, with S = 0, passes a lax check for every text.
        let neutral = format!("01{}", "00".repeat(31));
        let signature = format!("{neutral}{}", "00".repeat(32)).parse().unwrap();
        assert!(!neutral.parse::<PublicKey>().unwrap().has_signed("anything", signature));
    }
}
