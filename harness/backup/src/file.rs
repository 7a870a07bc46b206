//! The backup file: one JSON document, encrypted with age.

use std::io::{Read, Write};

use age::armor::ArmoredReader;
use age::{DecryptError, Decryptor, EncryptError, Encryptor};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::keys::{Identities, Recipients};
use crate::manifest::Manifest;

/// The field that marks the document as a backup, and holds the version of its format.
const FORMAT: &str = "argocdStackBackup";
const VERSION: u64 = 1;
/// In bytes.
pub const LARGEST_FILE: usize = 256 << 20;

/// What an apply cannot rebuild of one install. It holds secrets.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Backup {
    /// In seconds since 1970.
    pub taken_at: i64,
    pub context: String,
    pub namespace: String,
    pub left_out: Vec<LeftOut>,
    /// In the order in which they can be created.
    pub(crate) objects: Vec<Manifest>,
    /// What stands in for the configuration's projects until the apply.
    pub(crate) placeholders: Vec<Manifest>,
}

/// Something that a restore does not bring back.
#[derive(Clone, Deserialize, Serialize)]
pub struct LeftOut {
    /// Such as "Application shop".
    pub what: String,
    pub reason: String,
}

impl LeftOut {
    pub(crate) fn new(what: impl Into<String>, reason: impl Into<String>) -> Self {
        let (what, reason) = (what.into(), reason.into());
        Self { what, reason }
    }
}

impl Backup {
    /// What it holds, each as a kind and a name.
    pub fn contents(&self) -> impl Iterator<Item = String> {
        let all = self.objects.iter().chain(&self.placeholders);
        all.map(|object| object.title(&self.namespace))
    }

    /// The bytes of the file.
    pub fn seal(&self, recipients: &Recipients) -> Result<Vec<u8>> {
        let mut document = json!(self);
        document[FORMAT] = VERSION.into();
        let keys = recipients.0.iter().map(|key| &**key as _);
        let encryptor = Encryptor::with_recipients(keys)?;
        let sealed = encryptor.wrap_output(Vec::new()).and_then(|mut writer| {
            writer.write_all(format!("{document}\n").as_bytes())?;
            writer.finish()
        });
        match sealed.map_err(EncryptError::Io)? {
            file if file.len() > LARGEST_FILE => Err(Error::TooLarge),
            file => Ok(file),
        }
    }

    /// Errors speak of the file as "it". None quotes the content, as a parser's message would.
    pub fn open(file: &[u8], identities: &Identities) -> Result<Self> {
        if file.len() > LARGEST_FILE {
            return Err(Error::TooLarge);
        } else if !is_encrypted(file) && !BINARY_START.starts_with(file) {
            return Err(Error::NotEncrypted);
        }
        let keys = identities.0.iter().map(|key| &**key as _);
        let opened = Decryptor::new(ArmoredReader::new(file)).and_then(|it| it.decrypt(keys));
        let mut reader = opened.map_err(|error| match error {
            DecryptError::NoMatchingKeys => Error::WrongIdentity,
            _ => Error::Damaged,
        })?;
        let mut json = Vec::new();
        reader.read_to_end(&mut json).map_err(|_| Error::Damaged)?;

        let document: Value = serde_json::from_slice(&json).map_err(|_| Error::NotABackup)?;
        match document[FORMAT].as_u64() {
            Some(VERSION) => serde_json::from_value(document).map_err(|_| Error::NotABackup),
            Some(version) if version > VERSION => Err(Error::NewerFormat(version)),
            _ => Err(Error::NotABackup),
        }
    }
}

const BINARY_START: &[u8] = b"age-encryption.org/";

/// Whether a file starts as those of age do, in its binary form or as text.
pub(crate) fn is_encrypted(file: &[u8]) -> bool {
    file.starts_with(BINARY_START) || file.starts_with(b"-----BEGIN AGE ENCRYPTED FILE-----")
}
