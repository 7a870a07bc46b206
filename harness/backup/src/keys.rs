//! age's public and private keys, as users have them.

use std::io::Cursor;

use age::{pq, ssh, x25519};
use argocd_stack_contract::text::decode;

use crate::error::{Error, Result};

/// The public keys to which a backup is encrypted. The private key of any one opens it.
#[derive(Default)]
pub struct Recipients(pub(crate) Vec<Box<dyn age::Recipient + Send + Sync>>);

/// The private keys with which to open a backup.
pub struct Identities(pub(crate) Vec<Box<dyn age::Identity + Send + Sync>>);

impl Recipients {
    /// Adds the key of each line. Errors call the text `source`, and never quote it.
    pub fn add(&mut self, source: &str, text: &[u8]) -> Result<()> {
        let text = readable(source, text)?;
        if Identities::appear_in(&text) {
            return Err(Error::Key(format!(
                "{source} holds a private key. Give the public one, which `age-keygen -y FILE` prints, or an SSH key's .pub file"
            )));
        }
        for (number, line) in key_lines(source, &text)? {
            self.0.push(recipient(line).ok_or_else(|| {
                Error::Key(format!(
                    "line {number} of {source} is not a whole public key. Use one from age-keygen, which starts with age1, or an ssh-ed25519 or ssh-rsa key of 2048 bits or more"
                ))
            })?);
        }
        Ok(())
    }
}

#[expect(
    deprecated,
    reason = "these keys are not post-quantum, but they are what users have"
)]
fn recipient(line: &str) -> Option<Box<dyn age::Recipient + Send + Sync>> {
    if let Ok(key) = line.parse::<x25519::Recipient>() {
        Some(Box::new(key))
    } else if let Ok(key) = line.parse::<pq::Recipient>() {
        Some(Box::new(key))
    } else {
        Some(Box::new(line.parse::<ssh::Recipient>().ok()?))
    }
}

impl Identities {
    /// Whether this text has a private key in it, and so must not be shown.
    pub fn appear_in(text: &str) -> bool {
        let text = text.to_uppercase();
        text.contains("AGE-SECRET-KEY-") || text.contains("PRIVATE KEY-")
    }

    /// Reads a file of `age-keygen`, or an SSH key. Errors call it `source`, and never quote it.
    pub fn parse(source: &str, text: &[u8]) -> Result<Self> {
        let refuse = |reason: &str| Err(Error::Key(format!("{source} {reason}")));
        if crate::file::is_encrypted(text) {
            return refuse(
                "is itself encrypted. If it is a key with a passphrase, use `--identity <(age -d FILE)`",
            );
        }
        let text = readable(source, text)?;
        let lines = key_lines(source, &text)?;
        if recipient(lines[0].1).is_some() {
            return refuse("holds a public key. Give the file with the private one");
        }
        if lines[0].1.starts_with("-----BEGIN") {
            let pem = String::from_iter(lines.iter().map(|(_, line)| format!("{line}\n")));
            return match ssh::Identity::from_buffer(Cursor::new(pem), None) {
                Ok(key @ ssh::Identity::Unencrypted(_)) => Ok(Self(vec![Box::new(key)])),
                Ok(ssh::Identity::Encrypted(_)) => {
                    refuse("has a passphrase. Take it off a copy, with `ssh-keygen -p -f COPY`")
                }
                _ => refuse("is not a whole SSH key of type ed25519 or RSA"),
            };
        }
        let mut keys = Self(Vec::new());
        for (number, line) in lines {
            if let Ok(key) = line.parse::<x25519::Identity>() {
                keys.0.push(Box::new(key));
            } else if let Ok(key) = line.parse::<pq::Identity>() {
                keys.0.push(Box::new(key));
            } else {
                return refuse(&format!(
                    "has no whole private key on line {number}. Give a file from age-keygen, or an SSH key. age's plugins are not supported"
                ));
            }
        }
        Ok(keys)
    }
}

fn readable(source: &str, text: &[u8]) -> Result<String> {
    decode(text).map_err(|line| Error::Key(format!("line {line} of {source} is not UTF-8 text")))
}

/// The lines that are neither blank nor comments, with their numbers. There is at least one.
fn key_lines<'a>(source: &str, text: &'a str) -> Result<Vec<(usize, &'a str)>> {
    let lines = (1..).zip(text.lines().map(str::trim));
    let keys = Vec::from_iter(lines.filter(|(_, it)| !it.is_empty() && !it.starts_with('#')));
    match keys.is_empty() {
        true => Err(Error::Key(format!("{source} holds no key"))),
        false => Ok(keys),
    }
}
