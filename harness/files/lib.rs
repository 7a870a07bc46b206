//! The modules, charts and examples, compiled in so that the lab needs no checkout.

/// Each file's path from the repository's root, and its content.
pub static FILES: &[(&str, &[u8])] = &include!(concat!(env!("OUT_DIR"), "/files.rs"));
