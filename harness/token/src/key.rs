use jsonwebtoken::{Algorithm, EncodingKey, crypto};
use rand::distr::{Alphanumeric, SampleString};
use secrecy::{ExposeSecret, SecretSlice};

use crate::InputError;

/// Argo CD's `server.secretkey`, byte for byte: nothing is trimmed or decoded.
#[derive(Debug)]
pub struct SigningKey(SecretSlice<u8>);

impl SigningKey {
    /// Refuses a key that is empty or blank, as a failed export leaves it: anyone could sign with that.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Result<Self, InputError> {
        let bytes = bytes.into();
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        if text.trim_ascii().is_empty() {
            return Err(InputError::EmptyKey);
        }
        Ok(Self(bytes.into()))
    }

    /// A new key of 48 letters and digits, which needs no quoting anywhere.
    pub fn generate() -> Self {
        let text = Alphanumeric.sample_string(&mut rand::rng(), 48);
        Self(text.into_bytes().into())
    }

    pub fn expose(&self) -> &[u8] {
        self.0.expose_secret()
    }

    /// The HMAC-SHA256 of `message`, in base64url without padding.
    pub fn sign(&self, message: &[u8]) -> String {
        let key = EncodingKey::from_secret(self.expose());
        crypto::sign(message, &key, Algorithm::HS256).expect("HMAC takes any key and message")
    }
}
