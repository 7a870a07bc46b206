use rand::distr::{Alphanumeric, SampleString};
use secrecy::{ExposeSecret, SecretString};

use crate::InputError;

/// The cost at which Argo CD itself hashes.
const COST: u32 = 10;
const LONGEST_PASSWORD: usize = 72;

/// A password that bcrypt reads whole and that Argo CD's login can carry.
#[derive(Debug)]
pub struct Password(SecretString);

impl Password {
    pub fn new(text: &str) -> Result<Self, InputError> {
        match text.len() {
            0 => Err(InputError::EmptyPassword),
            _ if text.starts_with('\u{feff}') => Err(InputError::PasswordByteOrderMark),
            1..=LONGEST_PASSWORD => Ok(Self(text.into())),
            length => Err(InputError::LongPassword(length)),
        }
    }

    /// Reads a password as a pipe or a file gives it: one final LF or CRLF is not part of it.
    pub fn from_input(input: &[u8]) -> Result<Self, InputError> {
        let text = std::str::from_utf8(input).map_err(|_| InputError::PasswordEncoding)?;
        let line = text.strip_suffix("\r\n").or(text.strip_suffix('\n'));
        Self::new(line.unwrap_or(text))
    }

    /// A new password of 24 letters and digits.
    pub fn generate() -> Self {
        Self(Alphanumeric.sample_string(&mut rand::rng(), 24).into())
    }

    pub fn expose(&self) -> &str {
        self.0.expose_secret()
    }

    /// A salted bcrypt hash, for `admin.password`.
    pub fn hash(&self) -> String {
        // `new` has ruled out truncation. `non_truncating_hash` counts the final NUL, so it would
        // refuse the 72-byte password that Argo CD accepts.
        bcrypt::hash_with_result(self.expose(), COST)
            .expect("the cost is in range and the system has randomness")
            .format_for_version(bcrypt::Version::TwoA)
    }

    pub fn matches(&self, hash: &str) -> Result<bool, InputError> {
        if hash.len() != 60 || !hash.is_ascii() {
            return Err(InputError::Hash);
        }
        bcrypt::verify(self.expose(), hash).map_err(|_| InputError::Hash)
    }
}
