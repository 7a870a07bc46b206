use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use jsonwebtoken::{Algorithm, DecodingKey, crypto};
use serde_json::{Map, Value};

use crate::claims::ISSUER;
use crate::{Claims, SigningKey, format_time};

/// Decodes base64 as Argo CD does: Go's decoder ignores the spare bits of the last character.
const BASE64_AS_IN_GO: GeneralPurpose =
    GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

type Object = Map<String, Value>;

/// Why Argo CD would refuse a token.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    #[error("this is not a JWT: it needs 3 parts joined by dots, and has {0}")]
    Parts(usize),
    #[error("this is not a JWT: its {0} is damaged (look for quotes, spaces or a cut)")]
    Malformed(&'static str),
    #[error("the token's issuer is {0:?}, not \"argocd\", so Argo CD takes it for an OIDC token")]
    Issuer(String),
    #[error("the token's algorithm is {0:?}, and Argo CD accepts only HS256, HS384 and HS512")]
    Algorithm(String),
    #[error("the signature does not match: another key signed the token, or it was altered")]
    Signature,
    #[error(
        "the signature does not match because of the key's final line end: this key ends with {given}, and the one that signed the token ends with {signed}. A key is used byte for byte"
    )]
    KeyLineEnd {
        given: &'static str,
        signed: &'static str,
    },
    #[error(
        "the signature does not match because the key starts with a byte order mark: save it without one"
    )]
    KeyByteOrderMark,
    #[error(
        "the signature does not match because of spaces or extra line ends around the key. A key is used byte for byte: remove them"
    )]
    KeyWhiteSpace,
    #[error(
        "the signature does not match this key, but does match it decoded from base64. A key is used byte for byte: decode it first"
    )]
    KeyStillEncoded,
    #[error("the token has no {0:?} claim, which Argo CD requires")]
    MissingClaim(&'static str),
    #[error("the token's {0:?} claim is not a number of seconds")]
    NotATime(&'static str),
    #[error("the token expired at {}", format_time(*.0))]
    Expired(i64),
    #[error("the token is not valid before {}", format_time(*.0))]
    NotYetValid(i64),
}

/// Makes the checks of Argo CD that need only the key and the time. Only the cluster knows whether
/// the account exists and lists the token.
pub fn verify(token: &str, key: &SigningKey, now: i64) -> Result<Claims, Rejection> {
    let parts: Vec<&str> = token.split('.').collect();
    let [header, payload, signature] = parts[..] else {
        return Err(Rejection::Parts(parts.len()));
    };
    let message = &token[..header.len() + 1 + payload.len()];
    let header = decode_object(header).ok_or(Rejection::Malformed("header"))?;
    let payload = decode_object(payload).ok_or(Rejection::Malformed("payload"))?;
    let signature = BASE64_AS_IN_GO
        .decode(signature)
        .map(|bytes| BASE64_URL_SAFE_NO_PAD.encode(bytes))
        .map_err(|_| Rejection::Malformed("signature"))?;

    if text(&payload, "iss") != ISSUER {
        return Err(Rejection::Issuer(text(&payload, "iss").into()));
    }
    let algorithm = match text(&header, "alg") {
        "HS256" => Algorithm::HS256,
        "HS384" => Algorithm::HS384,
        "HS512" => Algorithm::HS512,
        other => return Err(Rejection::Algorithm(other.into())),
    };
    let signed_with = |key: &[u8]| {
        let key = DecodingKey::from_secret(key);
        crypto::verify(&signature, message.as_bytes(), &key, algorithm).unwrap_or(false)
    };
    if !signed_with(key.expose()) {
        return Err(explain_mismatch(key.expose(), signed_with));
    }
    check_claims(&payload, now)
}

fn check_claims(payload: &Object, now: i64) -> Result<Claims, Rejection> {
    // Argo CD's JWT library reads a zero as no expiry.
    let exp = time(payload, "exp")?.filter(|&exp| exp != 0);
    if let Some(exp) = exp.filter(|&exp| exp <= now) {
        return Err(Rejection::Expired(exp));
    }
    if let Some(nbf) = time(payload, "nbf")?.filter(|&nbf| now < nbf) {
        return Err(Rejection::NotYetValid(nbf));
    }
    let required = |name| match text(payload, name) {
        "" => Err(Rejection::MissingClaim(name)),
        value => Ok(value.to_owned()),
    };
    let mut claims = Claims {
        exp,
        iat: time(payload, "iat")?.ok_or(Rejection::MissingClaim("iat"))?,
        iss: ISSUER.into(),
        jti: String::new(),
        sub: required("sub")?,
    };
    claims.jti = match required("jti") {
        // A project's role can find its token by `iat` alone.
        Err(_) if claims.is_project_token() => String::new(),
        id => id?,
    };
    Ok(claims)
}

/// Says why the signature does not match, by undoing the usual ways in which a copied key changes.
fn explain_mismatch(key: &[u8], signed_with: impl Fn(&[u8]) -> bool) -> Rejection {
    const LINE_ENDS: [(&[u8], &str); 3] = [(b"\r\n", "CRLF"), (b"\n", "LF"), (b"", "no line end")];
    let (bare, given) = LINE_ENDS
        .iter()
        .find_map(|&(end, name)| Some((key.strip_suffix(end)?, name)))
        .expect("every key ends with the empty string");
    for (end, signed) in LINE_ENDS {
        if signed_with(&[bare, end].concat()) {
            return Rejection::KeyLineEnd { given, signed };
        }
    }
    if signed_with(key.trim_ascii()) {
        return Rejection::KeyWhiteSpace;
    }
    let signed_without_mark = |key: &[u8]| {
        key.strip_prefix("\u{feff}".as_bytes())
            .is_some_and(&signed_with)
    };
    if signed_without_mark(key) || signed_without_mark(bare) {
        return Rejection::KeyByteOrderMark;
    }
    match BASE64_STANDARD.decode(bare) {
        Ok(decoded) if signed_with(&decoded) => Rejection::KeyStillEncoded,
        _ => Rejection::Signature,
    }
}

fn decode_object(part: &str) -> Option<Object> {
    serde_json::from_slice(&BASE64_AS_IN_GO.decode(part).ok()?).ok()
}

fn text<'a>(object: &'a Object, name: &str) -> &'a str {
    object.get(name).and_then(Value::as_str).unwrap_or_default()
}

fn time(object: &Object, name: &'static str) -> Result<Option<i64>, Rejection> {
    let seconds = |value: &Value| value.as_f64().ok_or(Rejection::NotATime(name));
    let seconds = object.get(name).map(seconds).transpose()?;
    Ok(seconds.map(|seconds| seconds as i64))
}
