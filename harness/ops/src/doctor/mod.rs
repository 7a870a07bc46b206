//! Read-only checks of an install.
