//! The public items of `argocd_stack_token`.

use std::error::Error as StdError;
use std::fmt::{Debug, Display};
use std::str::FromStr;

use argocd_stack_token::{
    AccountName, Claims, Entry, InputError, Lifetime, Password, Rejection, SigningKey, format_time,
    now, verify,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

implements! { AccountName: Clone + Debug + Eq + FromStr<Err = InputError> + Display }
functions! { fn AccountName::as_str(this: &AccountName) -> &str; }

implements! { Claims: Clone + Debug + Eq + Serialize }
fields! { Claims { exp: Option<i64>, iat: i64, iss: String, jti: String, sub: String } }
functions! {
    fn Claims::new(account: &AccountName, issued_at: i64, lifetime: Option<Lifetime>) -> Claims;
    fn Claims::sign(this: &Claims, key: &SigningKey) -> String;
    fn Claims::entry(this: &Claims) -> Entry;
    fn Claims::account(this: &Claims) -> &str;
    fn Claims::is_session(this: &Claims) -> bool;
    fn Claims::is_project_token(this: &Claims) -> bool;
}

implements! { Entry: Clone + Debug + Default + Eq + Serialize + DeserializeOwned }
fields! { Entry { id: String, iat: i64, exp: Option<i64> } }

implements! { InputError: Eq + StdError }
variants! { InputError {
    EmptyKey, AccountName(String), Lifetime(String), LifetimeRange, EmptyPassword,
    LongPassword(usize), PasswordEncoding, PasswordByteOrderMark, Hash
} .. }

implements! { Lifetime: Copy + Debug + Eq + FromStr<Err = InputError> }
functions! { fn Lifetime::seconds(this: Lifetime) -> i64; }

implements! { Password: Debug }
functions! {
    fn Password::new(text: &str) -> Result<Password, InputError>;
    fn Password::from_input(input: &[u8]) -> Result<Password, InputError>;
    fn Password::generate() -> Password;
    fn Password::expose(this: &Password) -> &str;
    fn Password::hash(this: &Password) -> String;
    fn Password::matches(this: &Password, hash: &str) -> Result<bool, InputError>;
}

implements! { Rejection: Eq + StdError }
variants! { Rejection {
    Parts(usize), Malformed(&'static str), Issuer(String), Algorithm(String), Signature,
    KeyLineEnd { given: &'static str, signed: &'static str }, KeyByteOrderMark, KeyWhiteSpace,
    KeyStillEncoded, MissingClaim(&'static str), NotATime(&'static str), Expired(i64),
    NotYetValid(i64)
} .. }

implements! { SigningKey: Debug }
functions! {
    fn SigningKey::new(bytes: impl Into<Vec<u8>>) -> Result<SigningKey, InputError>;
    fn SigningKey::generate() -> SigningKey;
    fn SigningKey::expose(this: &SigningKey) -> &[u8];
    fn SigningKey::sign(this: &SigningKey, message: &[u8]) -> String;
}

functions! {
    fn format_time(seconds: i64) -> String;
    fn now() -> i64;
    fn verify(token: &str, key: &SigningKey, now: i64) -> Result<Claims, Rejection>;
}
