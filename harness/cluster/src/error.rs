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
    #[error("argocd-secret has no server.secretkey: apply the bootstrap, which writes it")]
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
    #[error("the token belongs to a project role, {0:?}; only accounts' tokens can be looked up")]
    ProjectToken(String),
    #[error(transparent)]
    Rejected(#[from] Rejection),
    #[error("the request to Argo CD failed")]
    Http(#[from] reqwest::Error),
    #[error("Argo CD refused the login with status {status}: {message}")]
    Login { status: u16, message: String },
}
