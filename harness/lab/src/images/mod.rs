//! The official images, and equivalents built from packages for machines with no registry.

mod archive;
pub(crate) mod recipes;
mod rootfs;

use std::path::Path;

pub(crate) use archive::Recipe;

use crate::error::{Error, Result};
use crate::host::{self, docker};

/// The registry name of built images. It never resolves, so nothing is pulled from it by mistake.
pub(crate) const MIRROR: &str = "lab.invalid";

pub(crate) const OFFICIAL_NODE: &str =
    "kindest/node:v1.34.3@sha256:08497ee19eace7b4b5348db5c6a1591d7752b164530a36f855cb0f2bdcbadd48";
pub(crate) const OFFICIAL_GITEA: &str = "gitea/gitea:1.25.5-rootless";
pub(crate) const OFFICIAL_TRAEFIK: &str = "traefik:v3.7.1";

/// Where a cluster's images come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = no_such_source)]
pub enum Images {
    /// The official ones if they can be pulled and run, else built ones.
    #[default]
    Auto,
    Official,
    Built,
}

impl Images {
    /// The choice in `ARGOCD_STACK_IMAGES`, or `Auto`.
    #[doc(hidden)]
    pub fn from_env() -> Result<Self> {
        match std::env::var("ARGOCD_STACK_IMAGES") {
            Ok(choice) if !choice.is_empty() => choice.parse(),
            _ => Ok(Self::Auto),
        }
    }

    /// Returns `Official` or `Built`, having checked that this machine can use it.
    pub(crate) fn settle(self) -> Result<Self> {
        match self {
            Self::Auto => Self::Official.settle().or_else(|_| Self::Built.settle()),
            Self::Official => check_official().map(|()| self),
            Self::Built => host::check_can_build_images().map(|()| self),
        }
    }
}

fn check_official() -> Result<()> {
    let remedy = "Use `--images built`";
    if !host::allows_privileged_containers() {
        let problem = "the official node image needs CAP_SYS_RESOURCE, which this machine lacks";
        return Err(Error::unusable(problem, remedy));
    }
    let argocd = format!("quay.io/argoproj/argocd:{}", crate::argocd_version());
    for image in [OFFICIAL_NODE, &argocd] {
        if let Err(error) = docker(&["manifest", "inspect", image]) {
            return Err(Error::unusable(error.to_string(), remedy));
        }
    }
    Ok(())
}

/// Makes sure that Docker has the image, and returns its name there.
pub(crate) fn load_into_docker(recipe: &Recipe, cache: &Path) -> Result<String> {
    let name = recipe.names().remove(0);
    if docker(&["image", "inspect", &name]).is_err() {
        docker(&["load", "--input", &recipe.build(cache)?.to_string_lossy()])?;
    }
    Ok(name)
}

fn no_such_source(choice: &str) -> Error {
    let problem = format!("{choice:?} is no source of images");
    Error::unusable(problem, "Use auto, official or built")
}
