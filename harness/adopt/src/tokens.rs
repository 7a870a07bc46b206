//! Checks that a plan keeps the tokens that the modules have registered.
//!
//! The ledgers in argocd-secret say what is registered, and the values of the tokens releases what
//! will be. charts/tokens revokes the difference.

use argocd_stack_contract::tokens::{Registered, ledger};
use argocd_stack_terraform::identity::{lookup, release_values};
use sha2::{Digest, Sha256};

use crate::calls::Role;
use crate::hcl;
use crate::live::Live;
use crate::plan::{Plan, TOKENS_RESOURCE};
use crate::prelude::*;

pub const ROTATED_KEY: &str = "random_password.rotated_server_secretkey[0]";
const ONE_LIFETIME: &str = "One block has one lifetime for the pipeline and for extra_accounts, so if these differ, first make them equal with two blocks.";

/// Each way in which the plan ends a token, with the input that prevents it.
pub fn faults(plan: &Plan, live: &Live) -> Vec<String> {
    let mut faults = Vec::new();
    for role in Role::ALL {
        let release = plan.change(role, TOKENS_RESOURCE);
        let (Some(block), Some(release)) = (plan.calls.name(role), release) else {
            continue;
        };
        let values = release_values(&release.after);
        let ledger = ledger(&live.secret, role.owner()).unwrap_or_default();
        let lost = (ledger.iter()).flat_map(|it| losses(&values, live, it.0, it.1));
        let key = rotates_key(plan, &values, live).then(|| (
            "changes server_secretkey_rotation, which is to replace the signing key".into(),
            "server_secretkey_rotation as the install has it, or leave it out, and rotate in a later apply.".into(),
        ));
        let carry = |(loss, input)| format!("It {loss}. Give module {block:?} {input}");
        faults.extend(lost.chain(key).map(carry));
    }
    faults
}

/// What the plan does to this account's tokens, and the input that prevents it.
fn losses(
    values: &[Value],
    live: &Live,
    account: &str,
    tokens: &[Registered],
) -> Vec<(String, String)> {
    let wanted = |path: &str| lookup(values, &format!("/wanted/{path}")).unwrap_or(&Value::Null);
    let as_it_was =
        |input| format!("{input} as the install has it, in a value that the plan knows.");
    let mut lost = Vec::new();

    let issued = tokens.iter().find(|it| it.generation.is_some());
    if let Some(Registered {
        entry, generation, ..
    }) = issued
    {
        let rotation = wanted(&format!("accounts/{account}/rotation")).as_str();
        let input = match rotation {
            None if account == "pipeline" => Some("no pipeline_token.".into()),
            None => Some(as_it_was("extra_accounts")),
            Some(text) if *generation != Some(generation_of(live, text)) => {
                Some(as_it_was("token_rotation"))
            }
            _ if *wanted("lifetimeSeconds") != entry.exp.map_or(0, |exp| exp - entry.iat) => {
                Some(format!("{} {ONE_LIFETIME}", as_it_was("token_lifetime")))
            }
            _ => None,
        };
        lost.extend(input.map(|input| (format!("replaces the token of {account}"), input)));
    }

    let registered = wanted(&format!("registered/{account}")).as_array();
    for (
        index,
        Registered {
            entry, generation, ..
        },
    ) in tokens.iter().enumerate()
    {
        let mut registered = registered.into_iter().flatten();
        if generation.is_none() && !registered.any(|it| it["id"] == entry.id) {
            // A supplied pipeline_token comes first in the ledger, where an issued one would be.
            let input = match (account, index, wanted("inState").as_bool()) {
                ("pipeline", 0, Some(true)) => as_it_was("pipeline_token"),
                _ => {
                    let entry = hcl::render(&json!({ account: [entry] }), 1);
                    format!("registered_tokens as the install has them, with {entry}")
                }
            };
            lost.push((format!("revokes a token of {account}"), input));
        }
    }
    lost
}

/// Whether the label of server_secretkey_rotation, which only the Job acts on, is another than the
/// one that the key was made with.
fn rotates_key(plan: &Plan, values: &[Value], live: &Live) -> bool {
    let label = lookup(values, "/wanted/rotations/keyRotation").and_then(Value::as_str);
    let recorded = yaml(
        live.secret
            .text("argocd-stack.rotations")
            .unwrap_or_default(),
    );
    let recorded = recorded["keyRotation"].as_str().map(String::from);
    // A state that holds the key has the text too. In the other mode, this password is a short label.
    let key = plan.change(Role::Bootstrap, "random_password.argocd_server_secretkey");
    let in_state = key.is_some_and(|it| it.before["length"] == 32);
    let rotated = plan.change(Role::Bootstrap, ROTATED_KEY);
    let text = rotated.and_then(|it| it.before["keepers"]["rotation"].as_str());
    let in_state = in_state.then(|| text.map_or(String::new(), |text| digest(text, 4)));
    let mut earlier = recorded.into_iter().chain(in_state);
    label.is_some_and(|label| !label.is_empty() && earlier.any(|it| it != label))
}

/// The generation that modules/tokens and charts/tokens give this rotation under the running key.
fn generation_of(live: &Live, rotation: &str) -> String {
    let mut text = json!([live.secret.text(SIGNING_KEY), rotation]).to_string();
    // Both write JSON with Go's library, which escapes these characters.
    for character in ['<', '>', '&', '\u{2028}', '\u{2029}'] {
        text = text.replace(character, &format!("\\u{:04x}", character as u32));
    }
    digest(&text, 8)
}

/// The first bytes of the text's SHA-256, in hexadecimal.
fn digest(text: &str, bytes: usize) -> String {
    let digest = Sha256::digest(text);
    String::from_iter(digest[..bytes].iter().map(|byte| format!("{byte:02x}")))
}
