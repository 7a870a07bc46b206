//! The chart that the stack is compared with.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::kubernetes::{self, NAMESPACE};
use super::timeline::Sample;
use crate::error::{Error, Result};
use crate::images::recipes::REDIS_TAG;
use crate::process::Run;
use crate::{Cluster, Tools, argocd_version, cache};

pub(super) struct Peer {
    archive: PathBuf,
    /// The chart's name and version.
    pub title: String,
}

impl Peer {
    pub fn open(archive: &Path, tools: &Tools) -> Result<Self> {
        let unusable = |reason: String| {
            Error::unusable(
                format!("{} is not a chart archive: {reason}", archive.display()),
                "Give --peer a .tgz from `helm pull` or `helm package`",
            )
        };
        // The path is made absolute, or Helm would look for a missing file in a repository.
        let archive = fs::canonicalize(archive).map_err(|error| unusable(error.to_string()))?;
        let shown = (tools.command("helm").args(["show", "chart"]).arg(&archive))
            .run()
            .map_err(|_| unusable("Helm cannot read it".into()))?;
        let field = |start| shown.lines().find_map(|line| line.strip_prefix(start));
        let title = ["name: ", "version: "].map(|start| field(start).unwrap_or("?"));
        let title = title.join(" ");
        Ok(Self { archive, title })
    }

    /// Installs the chart with its defaults, except that, like the stack, it runs the lab's images
    /// and no Dex.
    pub fn install(&self, cluster: &Cluster) -> Result<Sample> {
        let mut values = json!({
            "dex": { "enabled": false },
            "global": { "image": { "tag": argocd_version() } },
            "redis": { "image": { "tag": REDIS_TAG } },
        });
        if let Some(mirror) = cluster.image_mirror() {
            values["global"]["image"]["repository"] = format!("{mirror}/argoproj/argocd").into();
            values["redis"]["image"]["repository"] = format!("{mirror}/library/redis").into();
        }
        let file = cluster.directory().join("peer-values.json");
        cache::write(&file, values.to_string())?;

        let mut helm = cluster.command("helm");
        helm.args(["install", "argocd"]).arg(&self.archive);
        helm.args(["--namespace", NAMESPACE, "--create-namespace", "--wait"]);
        helm.arg("--values").arg(&file);
        let mut sample = Sample::of(&mut helm)?;
        kubernetes::mark_pods(cluster, &mut sample)?;
        Ok(sample)
    }
}
