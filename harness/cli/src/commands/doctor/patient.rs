//! The flags that say what to examine, which `doctor` and `recover` share.

use std::path::{Path, PathBuf};

use argocd_stack_ops::{Engine, Terraform, doctor::Doctor};
use miette::Result;

use crate::commands::cluster::ClusterArgs;
use crate::usage::{Usage, usage};

const TOKEN_VARIABLE: &str = "ARGOCD_AUTH_TOKEN";

#[derive(clap::Args)]
pub struct Patient {
    /// The Terraform directory whose state to check [default: the current one, if it is one]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// terraform, tofu or terragrunt [default: the one whose files are there]
    #[arg(long, value_name = "NAME")]
    engine: Option<Engine>,
    /// Variables for the plan that is made if the state lacks objects. Relative to the directory
    #[arg(long, value_name = "FILE")]
    var_file: Vec<PathBuf>,
    #[command(flatten)]
    cluster: ClusterArgs,
}

impl Patient {
    pub async fn doctor(&self) -> Result<Doctor> {
        let terraform = self.terraform()?;
        let mut doctor = match self.cluster.connect().await {
            Ok(cluster) => Doctor::new(&cluster),
            Err(error) if error.is::<Usage>() => return Err(error),
            Err(error) => Doctor::without_cluster(error.to_string()),
        };
        if let Some(terraform) = terraform {
            let mut arguments = Vec::new();
            for file in &self.var_file {
                let (name, folder) = (file.display(), terraform.directory().display());
                if !terraform.directory().join(file).is_file() {
                    return Err(usage(format!("--var-file {name} is no file in {folder}")));
                }
                arguments.push(format!("-var-file={name}"));
            }
            doctor = doctor.with_terraform(terraform, arguments);
        }
        if let Ok(token) = std::env::var(TOKEN_VARIABLE) {
            doctor = doctor.with_token(TOKEN_VARIABLE, token);
        }
        Ok(doctor)
    }

    fn terraform(&self) -> Result<Option<Terraform>> {
        let directory = self.dir.as_deref().unwrap_or(Path::new("."));
        let terraform = Terraform::new(directory, self.engine).map_err(usage)?;
        let has = |endings: &[&str]| {
            let entries = directory.read_dir().into_iter().flatten().flatten();
            let mut names = entries.map(|entry| entry.file_name().display().to_string());
            names.any(|name| endings.iter().any(|end| name.ends_with(end)))
        };
        let is_in_use = has(&[".terraform", ".tfstate", "terragrunt.hcl"]);
        let is_configuration = has(&[".tf", ".tf.json", ".tofu"]);
        let is_asked_for = self.dir.is_some() || self.engine.is_some() || !self.var_file.is_empty();
        if is_in_use || (is_configuration && is_asked_for) {
            return Ok(Some(terraform));
        }
        if is_asked_for {
            return Err(usage(format!(
                "{} has no Terraform files: give --dir the directory that you apply",
                directory.display()
            )));
        }
        if is_configuration {
            eprintln!("No state is checked: this directory has not been initialised.");
        }
        Ok(None)
    }
}
