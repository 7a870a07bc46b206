use argocd_stack_token::{Claims, InputError, Lifetime, Password, Rejection, SigningKey, verify};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use proptest::prelude::*;
use serde_json::{Value, json};

#[test]
fn a_token_is_written_as_hcl_would_write_it() {
    let mut claims = Claims::new(&"ci".parse().unwrap(), 100, "1h".parse().ok());
    claims.jti = "x".into();
    let token = claims.sign(&SigningKey::generate());
    let part = |n| {
        BASE64_URL_SAFE_NO_PAD
            .decode(token.split('.').nth(n).unwrap())
            .unwrap()
    };
    assert_eq!(part(0), br#"{"alg":"HS256","typ":"JWT"}"#);
    assert_eq!(
        part(1),
        br#"{"exp":3700,"iat":100,"iss":"argocd","jti":"x","sub":"ci:apiKey"}"#
    );
}

#[test]
fn claims_are_judged_as_argo_cd_judges_them() {
    for (name, value, expected) in [
        ("iat", json!(9999), None),
        ("exp", json!(101), None),
        ("exp", json!(100), Some(Rejection::Expired(100))),
        ("exp", json!("soon"), Some(Rejection::NotATime("exp"))),
        ("nbf", json!(100), None),
        ("nbf", json!(101), Some(Rejection::NotYetValid(101))),
        ("jti", Value::Null, Some(Rejection::MissingClaim("jti"))),
        ("iss", json!("dex"), Some(Rejection::Issuer("dex".into()))),
    ] {
        let mut claims = json!({"iss": "argocd", "sub": "ci", "jti": "x", "iat": 1});
        claims[name] = value;
        for algorithm in [Algorithm::HS256, Algorithm::HS384, Algorithm::HS512] {
            let token = jsonwebtoken::encode(
                &Header::new(algorithm),
                &claims,
                &EncodingKey::from_secret(b"k"),
            );
            let verdict = verify(&token.unwrap(), &SigningKey::new("k").unwrap(), 100);
            assert_eq!(verdict.err(), expected, "{claims}");
        }
    }
}

#[test]
fn a_lifetime_needs_a_unit_and_a_sane_size() {
    assert_eq!("90d".parse().map(Lifetime::seconds), Ok(90 * 86_400));
    for text in ["", "90", "0s", "5ms", "-1h", "101y"] {
        assert!(text.parse::<Lifetime>().is_err(), "{text}");
    }
}

#[test]
fn the_72nd_byte_of_a_password_counts_and_a_73rd_is_refused() {
    let password = |end| Password::new(&format!("{}{end}", "a".repeat(71)));
    let hash = password("b").unwrap().hash();
    assert_eq!(password("b").unwrap().matches(&hash), Ok(true));
    assert_eq!(password("c").unwrap().matches(&hash), Ok(false));
    assert_eq!(password("é").unwrap_err(), InputError::LongPassword(73));
}

proptest! {
    #[test]
    fn a_token_verifies_with_its_own_key_only(mut bytes in prop::collection::vec(any::<u8>(), 0..200), iat: u32) {
        bytes.push(b'k');
        let claims = Claims::new(&"ci".parse().unwrap(), iat.into(), None);
        let key = SigningKey::new(bytes.clone()).unwrap();
        let token = claims.sign(&key);
        prop_assert_eq!(verify(&token, &key, 0), Ok(claims));
        bytes[0] ^= 0x80;
        prop_assert!(verify(&token, &SigningKey::new(bytes).unwrap(), 0).is_err());
    }

    #[test]
    fn arbitrary_text_is_rejected(text in "\\PC*\\.\\PC*\\.\\PC*") {
        prop_assert!(verify(&text, &SigningKey::generate(), 0).is_err());
    }
}
