/// An input that no token or hash can be made from. No variant holds a secret.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    #[error("the signing key is empty, or holds only white space")]
    EmptyKey,
    #[error(
        "{0:?} cannot name an account: use letters, digits, '-' and '_' (Argo CD splits names at dots and colons)"
    )]
    AccountName(String),
    #[error("{0:?} is not a lifetime: give a number and a unit, such as 90d, 12h or 30m")]
    Lifetime(String),
    #[error("a lifetime must be between one second and 100 years; give none for no expiry")]
    LifetimeRange,
    #[error("the password is empty, and Argo CD never accepts an empty one")]
    EmptyPassword,
    #[error("the password has {0} bytes, and bcrypt reads only 72: choose a shorter one")]
    LongPassword(usize),
    #[error("the password is not UTF-8 text, so it could not be sent at login: save it as UTF-8")]
    PasswordEncoding,
    #[error("the password starts with a byte order mark: save it as UTF-8 without one")]
    PasswordByteOrderMark,
    #[error(
        "that is not a bcrypt hash, which has 60 characters and starts with $2a$, $2b$ or $2y$: in a shell, put it in single quotes"
    )]
    Hash,
    #[error("{0:?} cannot name a project: use letters and digits, with '-' or '.' between them")]
    ProjectName(String),
    #[error("{0:?} cannot name a role: use letters and digits, with '-' or '_' between them")]
    RoleName(String),
}
