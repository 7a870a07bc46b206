use argocd_stack_token::{Rejection, format_time};

type Cause = Box<dyn std::error::Error + Send + Sync>;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and where it is known, the fix. No variant holds a secret.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot use the kubeconfig: {0}. Check --kubeconfig, KUBECONFIG and --context")]
    Kubeconfig(String),
    #[error("the kubeconfig has no context {name:?}; it has {known:?}")]
    UnknownContext { name: String, known: Vec<String> },
    #[error("{0:?} cannot name a namespace: use lower-case letters, digits and '-'")]
    NamespaceName(String),
    #[error("cannot reach the cluster of context {context:?} at {server}")]
    Unreachable {
        context: String,
        server: String,
        source: Cause,
    },
    #[error("the cluster refused the credentials of context {0:?}: log in to it again")]
    Unauthorized(String),
    #[error(
        "context {context:?} may not {verb} {object} in namespace {namespace:?}: grant it that"
    )]
    Forbidden {
        context: String,
        verb: &'static str,
        object: &'static str,
        namespace: String,
        source: Cause,
    },
    #[error(
        "context {context:?} has no {object} in namespace {namespace:?}: name Argo CD's namespace with -n"
    )]
    NotInstalled {
        context: String,
        object: &'static str,
        namespace: String,
    },
    #[error("cannot {verb} {object}")]
    Request {
        verb: &'static str,
        object: &'static str,
        source: Cause,
    },
    #[error("argocd-secret kept changing for a minute, so nothing was written: try again")]
    Contended,
    #[error(
        "argocd-secret has no server.secretkey, or a blank one: apply the bootstrap, which writes it. With secrets_in_state = false, `argocd-stack doctor` says how"
    )]
    NoSigningKey,
    #[error(
        "{0} in argocd-secret is not a JSON list of {{id, iat, exp}} objects. It was left as it is: repair it by hand"
    )]
    BrokenList(String),
    #[error("{0} cannot be parsed, which makes Argo CD refuse every local account: correct it")]
    BrokenSetting(String),
    #[error("Argo CD has no account {name:?}; it has {known:?}. Add it to extra_accounts")]
    UnknownAccount { name: String, known: Vec<String> },
    #[error("account {0:?} is disabled in argocd-cm")]
    AccountDisabled(String),
    #[error("account {account:?} lacks {capability}: add it to accounts.{account} in argocd-cm")]
    MissingCapability {
        account: String,
        capability: &'static str,
    },
    #[error(
        "the password of account {account:?} changed at {}, and Argo CD refuses tokens issued before then",
        format_time(*.changed_at)
    )]
    IssuedBeforePasswordChange { account: String, changed_at: i64 },
    #[error("account {account:?} does not list token {id:?}: it was revoked or never registered")]
    NotListed { account: String, id: String },
    #[error("no account lists a token with id {0:?}")]
    UnknownToken(String),
    #[error("accounts {accounts:?} each list a token with id {id:?}: choose with --account")]
    AmbiguousToken { id: String, accounts: Vec<String> },
    #[error("the token belongs to a project's role, {0:?}, and so to no account")]
    ProjectToken(String),
    #[error(transparent)]
    Rejected(#[from] Rejection),
    #[error("the request to Argo CD failed")]
    Http(#[from] reqwest::Error),
    #[error("Argo CD refused the login with status {status}: {message}")]
    Login { status: u16, message: String },
    #[error("Argo CD has no project {name:?}; it has {known:?}. Add it to projects")]
    UnknownProject { name: String, known: Vec<String> },
    #[error("project {project:?} has no role {name:?}; it has {known:?}. Add it to its roles")]
    UnknownRole {
        project: String,
        name: String,
        known: Vec<String>,
    },
    #[error("project {0:?} kept changing for a minute, so nothing was written: try again")]
    ProjectContended(String),
    #[error("role {role:?} does not list token {id:?}: it was revoked or never registered")]
    NotListedByRole { role: String, id: String },
    #[error(
        "role {role:?} lists token {id:?} only in the project's spec. Argo CD accepts it once its server has restarted, which copies it to the status"
    )]
    OnlyInSpec { role: String, id: String },
    #[error("no project's role lists a token with id {0:?}")]
    UnknownRoleToken(String),
    #[error("roles {roles:?} each list a token with id {id:?}: choose with --project and --role")]
    AmbiguousRoleToken { id: String, roles: Vec<String> },
    #[error(
        "token {id:?} is off its list, but Argo CD still accepts it, because the role's tokens {twins:?} were issued in the same second. Revoke those too"
    )]
    StillAccepted { id: String, twins: Vec<String> },
}
