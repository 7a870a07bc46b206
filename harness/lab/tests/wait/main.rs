//! The scripts of the charts' Jobs, run with the real Bash, OpenSSL and Helm. No cluster is needed.

mod api_server;
mod client;
mod entries;
mod job;
mod repairs;
mod steps;
mod teardown;
mod token_store;
mod tokens;
