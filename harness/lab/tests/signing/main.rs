//! `modules/hmac` must sign as RFC 4231 and the token crate do, with no cluster.

use std::fs;

use anyhow::{Result, ensure};
use argocd_stack_lab::Tools;
use argocd_stack_token::{Claims, SigningKey};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

/// The module's inputs, and the signatures expected of it.
type Case = (Value, Value);

fn rfc_4231_cases() -> Result<Vec<Case>> {
    let vectors: [(Vec<u8>, &[u8], &str); 6] = [
        (vec![0x0b; 20], b"Hi There", "b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7"),
        (b"Jefe".into(), b"what do ya want for nothing?", "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"),
        (vec![0xaa; 20], &[0xdd; 50], "773ea91e36800e46854db8ebd09181a72959098b3ef8c122d9635514ced565fe"),
        ((1..=25).collect(), &[0xcd; 50], "82558a389a443c0ea4cc819899f2083a85f0faa3e578f8077a2e3ff46729665b"),
        (vec![0xaa; 131], b"Test Using Larger Than Block-Size Key - Hash Key First", "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54"),
        (vec![0xaa; 131], b"This is a test using a larger than block-size key and a larger than block-size data. The key needs to be hashed before being used by the HMAC algorithm.", "9b09ffa71b942fcb27635fbcd5b0e944bfdc63644f0713938a7f51535c3a35e2"),
    ];
    let case = |(key, message, mac): (Vec<u8>, &[u8], &str)| {
        let messages = json!({"rfc": BASE64_STANDARD.encode(message)});
        let input = json!({"key": BASE64_STANDARD.encode(key), "messages": messages});
        Ok((
            input,
            json!({"rfc": BASE64_URL_SAFE_NO_PAD.encode(hex::decode(mac)?)}),
        ))
    };
    vectors.into_iter().map(case).collect()
}

fn seeded_cases() -> Result<Vec<Case>> {
    let mut rng = StdRng::seed_from_u64(4231);
    let mut keys: Vec<Vec<u8>> = vec![
        "a,b\\c={d}\n".into(),
        "clé 鍵".into(),
        b"\xd7\x6d\xf8".into(),
    ];
    for length in [1, 32, 63, 64, 65, 300] {
        keys.push((0..length).map(|_| rng.random()).collect());
    }
    let mut cases = vec![(json!({"key": "a2V5", "messages": {}}), json!({}))];
    for key in keys {
        let (mut messages, mut signatures) = (json!({}), json!({}));
        for account in ["pipeline", "10", "9"] {
            let mut claims = Claims::new(&account.parse()?, rng.random::<u32>().into(), None);
            claims.jti = rng.random::<u128>().to_string();
            claims.exp = rng.random::<bool>().then_some(claims.iat + 60);
            let token = claims.sign(&SigningKey::new(key.clone())?);
            let (message, signature) = token.rsplit_once('.').expect("a JWT has dots");
            messages[account] = BASE64_STANDARD.encode(message).into();
            signatures[account] = signature.into();
        }
        cases.push((
            json!({"key": BASE64_STANDARD.encode(key), "messages": messages}),
            signatures,
        ));
    }
    Ok(cases)
}

fn assert_signatures(program: &str) -> Result<()> {
    let cases = rfc_4231_cases()?.into_iter().chain(seeded_cases()?);
    let (inputs, mut expected): (Vec<_>, Vec<_>) = cases.unzip();
    expected.push(expected[0].clone());

    let (tools, dir) = (Tools::install()?, tempfile::tempdir()?);
    let module = concat!(env!("CARGO_MANIFEST_DIR"), "/../../modules/hmac");
    std::os::unix::fs::symlink(module, dir.path().join("hmac"))?;
    fs::write(dir.path().join("main.tf"), include_str!("root.tf"))?;
    fs::write(
        dir.path().join("terraform.tfvars.json"),
        json!({"cases": inputs}).to_string(),
    )?;
    let run = |args: &[&str]| {
        let output = tools
            .command(program)
            .args(args)
            .current_dir(&dir)
            .output()?;
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(output.stdout)
    };
    run(&["init"])?;
    run(&["apply", "-auto-approve"])?;
    let signatures: Vec<Value> = serde_json::from_slice(&run(&["output", "-json", "signatures"])?)?;
    assert_eq!(signatures, expected);
    Ok(())
}

#[test]
fn terraform_signs_as_the_rfc_and_the_crate_do() -> Result<()> {
    assert_signatures("terraform")
}

#[test]
fn opentofu_signs_as_the_rfc_and_the_crate_do() -> Result<()> {
    assert_signatures("tofu")
}
