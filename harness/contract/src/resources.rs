//! What the types and names of Terraform's resources mean.

use serde_json::Value;

/// The names of the `random_password` resources that generate the signing key.
pub const KEY_GENERATORS: [&str; 2] = ["argocd_server_secretkey", "rotated_server_secretkey"];

/// Whether one of the bootstrap's `random_password` resources, by its attributes, is no credential.
/// With `secrets_in_state = false` each is only a short label for the credential in the cluster.
pub fn is_label(attributes: &Value) -> bool {
    attributes["length"] == 8
}

/// Whether a resource of this type stands for nothing, so that replacing it loses nothing.
pub fn is_bookkeeping(kind: &str) -> bool {
    matches!(kind, "null_resource" | "terraform_data") || kind.starts_with("time_")
}

/// Whether a resource of this type generates a value, such as a key, that a replacement changes.
pub fn is_generator(kind: &str) -> bool {
    kind.starts_with("random_") || kind == "jwt_hashed_token"
}
