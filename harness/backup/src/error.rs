pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and the fix. No variant holds a secret.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Cluster(#[from] argocd_stack_cluster::Error),
    /// A recipient or an identity cannot be used.
    #[error("{0}")]
    Key(String),
    #[error("cannot encrypt to these recipients")]
    Encryption(#[from] age::EncryptError),
    #[error("it is larger than 256 MiB, which is the most that a backup may be")]
    TooLarge,
    #[error("it is not a file of age: name one that `argocd-stack backup` wrote")]
    NotEncrypted,
    #[error("it is not encrypted to this identity: give the private key of one of its recipients")]
    WrongIdentity,
    #[error("it is cut short or damaged: copy it again, as a binary file, or use another backup")]
    Damaged,
    #[error("it decrypts, but not to a backup: name a file that `argocd-stack backup` wrote")]
    NotABackup,
    #[error("it has format version {0}, which is newer than this program's: upgrade argocd-stack")]
    NewerFormat(u64),
    #[error("the backup is of namespace {backup:?}, not {chosen:?}: pass -n {backup}")]
    OtherNamespace { backup: String, chosen: String },
    #[error(
        "nothing was changed: argocd-secret in {0} has another signing key than the backup. It is another install, or its key was rotated since. If an apply has just made it on a new cluster, destroy that install, restore, and apply again"
    )]
    OtherKey(String),
    #[error(
        "nothing was changed: {0} has an Argo CD that these modules did not install, and that has no signing key to compare. Choose the cluster with --context"
    )]
    Foreign(String),
    #[error("nothing was changed: namespace {0:?} is being deleted. Wait until it is gone")]
    Terminating(String),
    #[error("the cluster does not serve {0}: install Argo CD's CRDs, and restore again")]
    NotServed(String),
    #[error("{0} was not written, because the cluster changed meanwhile: restore again")]
    Changed(String),
}
