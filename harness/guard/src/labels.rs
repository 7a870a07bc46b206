//! The signing key with `secrets_in_state = false`. A plan then holds only labels for it, and the
//! bootstrap's Job makes a new key when one changes to a label that is not empty.

use argocd_stack_contract::names::TOKENS;
use argocd_stack_contract::resources::is_label;
use argocd_stack_terraform::plan::{Action, Change, Plan};

use crate::release::{self, Release};

/// The name of the bootstrap's resource that remembers which labels count as empty.
const FIRST_LABELS: &str = "first_labels";

/// Whether this `random_password` is a label on either side of its change.
pub(crate) fn is_one(resource: &Change) -> bool {
    let change = &resource.change;
    resource.kind == "random_password" && (is_label(&change.before) || is_label(&change.after))
}

/// Whether a label's change gives its credential a new value. A state's first labels never do.
pub(crate) fn rotates(plan: &Plan, label: &Change) -> bool {
    let is_new = matches!(label.change.action(), Action::Create | Action::Replace);
    is_new && first_labels(plan, label) == Some(Action::Keep)
}

/// Whether this is a password of the bootstrap that goes or is replaced with no effect on a
/// credential: in a change of mode, in a destroy, or before the first labels were recorded.
pub(crate) fn is_idle(plan: &Plan, resource: &Change) -> bool {
    resource.kind == "random_password"
        && first_labels(plan, resource).is_some_and(|it| it != Action::Keep)
}

/// If this is the bootstrap's token release and it has the Job replace the key, says how surely.
pub(crate) fn rotation(plan: &Plan, resource: &Change) -> Option<&'static str> {
    if !release::is(resource, TOKENS[0]) || !resource.change.after.is_object() {
        return None;
    }
    let (before, after) = Release::sides(plan, resource);
    if !before.keeps_secrets_in_cluster() || after.get("/wanted/inState") == Some(&true.into()) {
        return None;
    }
    let [key, rotation] = ["key", "keyRotation"].map(|label| {
        let pointer = format!("/wanted/rotations/{label}");
        let new = after.text(&pointer)?;
        Some(!new.is_empty() && before.text(&pointer) != Some(new))
    });
    // The key's own label is unknown whenever any label is new, and `rotates` judges that.
    match (key, rotation) {
        (Some(true), _) | (_, Some(true)) => Some("Its Job makes another signing key."),
        (_, None) => Some("Its Job may make another signing key, which is not known until apply."),
        _ => None,
    }
}

/// What happens to the first labels of this resource's module, if it has or gets any.
fn first_labels(plan: &Plan, resource: &Change) -> Option<Action> {
    let mut siblings = (plan.managed()).filter(|it| it.module_address == resource.module_address);
    let first = siblings.find(|it| it.kind == "terraform_data" && it.name == FIRST_LABELS)?;
    Some(first.change.action())
}
