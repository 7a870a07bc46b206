//! Argo CD's API tokens, signing keys and password hashes, with no network and no cluster.
//!
//! ```
//! use argocd_stack_token::{Claims, SigningKey, now, verify};
//!
//! let key = SigningKey::generate();
//! let claims = Claims::new(&"ci".parse()?, now(), Some("90d".parse()?));
//! assert_eq!(verify(&claims.sign(&key), &key, now())?, claims);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod claims;
mod error;
mod key;
mod password;
mod role;
mod time;
mod verify;

pub use claims::{AccountName, Claims, Entry};
pub use error::InputError;
pub use key::SigningKey;
pub use password::Password;
pub use role::ProjectRole;
pub use time::{Lifetime, format_time, now};
pub use verify::{Rejection, verify};
