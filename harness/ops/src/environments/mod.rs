//! Plans and applies across environments.
