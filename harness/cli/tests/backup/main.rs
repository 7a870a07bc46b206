//! `backup` and `restore`, against a stand-in for the Kubernetes API and with the real `age`. A scenario
//! loses a real install.

mod contents;
mod files;
mod owners;
mod restoring;
mod site;
#[path = "../stand_in/mod.rs"]
mod stand_in;
mod tokens;
