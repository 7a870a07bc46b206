//! `backup` and `restore`.

pub mod restore;
pub mod save;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

use argocd_stack_ops::Cluster;
use argocd_stack_ops::backup::{Identities, LeftOut};
use miette::Result;

use super::cluster::ClusterArgs;
use crate::usage::usage;
use crate::{input, output};

/// One request lists all Applications, which can be thousands.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);

async fn connect(cluster: &ClusterArgs) -> Result<Cluster> {
    Ok(cluster.connect().await?.with_deadline(REQUEST_TIMEOUT))
}

/// Opens the file that an argument names. A private key in its place is not repeated.
fn open(argument: &str, path: &Path) -> Result<File> {
    if Identities::appear_in(&path.to_string_lossy()) {
        return Err(usage(format!(
            "{argument} takes a file's name, and was given a private key"
        )));
    }
    File::open(path).map_err(|error| usage(format!("cannot read {}: {error}", path.display())))
}

fn read_keys(flag: &str, path: &Path) -> Result<Vec<u8>> {
    input::read_bounded(open(flag, path)?)
        .map_err(|error| usage(format!("cannot read {}: {error}", path.display())))
}

/// Prints a heading and its items, unless there are none.
fn print_list(heading: &str, items: impl IntoIterator<Item = String>) -> Result<()> {
    let lines = String::from_iter(items.into_iter().map(|item| format!("\n- {item}")));
    match lines.is_empty() {
        true => Ok(()),
        false => output::print(format!("{heading}{lines}")),
    }
}

fn print_left_out(left_out: &[LeftOut]) -> Result<()> {
    let mut by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for item in left_out {
        by_reason
            .entry(&item.reason)
            .or_default()
            .push(item.what.clone());
    }
    let mut groups = by_reason.into_iter();
    groups.try_for_each(|(reason, items)| print_list(&format!("Left out, since {reason}:"), items))
}
