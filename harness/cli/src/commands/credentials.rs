use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use argocd_stack_token::{Claims, Lifetime, Password, SigningKey, now};
use miette::{IntoDiagnostic, Result, WrapErr};
use serde_json::json;

use crate::usage::usage;
use crate::{input, output};

/// Make a signing key, a pipeline token and an admin hash, as a .tfvars.json for the bootstrap
///
/// The admin password comes from standard input or a hidden prompt. If standard input is empty,
/// a password is generated and saved in a new file that only you can read.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  argocd-stack credentials --out credentials.auto.tfvars.json
  argocd-stack credentials --expires-in 90d --password-file admin.txt")]
pub struct Args {
    /// How long the pipeline token lasts, such as 90d or 12h [default: no expiry]
    #[arg(long, value_name = "DURATION", allow_hyphen_values = true)]
    expires_in: Option<Lifetime>,
    /// Write to this new file, which only you can read, instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Generate the password and save it in this new file [default: argocd-admin-password.txt,
    /// numbered if that exists]
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    for path in args.out.iter().chain(&args.password_file) {
        if path.symlink_metadata().is_ok() {
            let advice = "exists and may hold credentials in use: name a new file";
            return Err(usage(format!("{} {advice}", path.display())));
        }
    }
    let password = match (input::piped()?, &args.password_file) {
        (Some(bytes), None) if !bytes.is_empty() => input::parse_password(&bytes)?,
        (Some(bytes), Some(_)) if !bytes.is_empty() => {
            return Err(usage(
                "--password-file saves a generated password, but standard input gave one: drop either",
            ));
        }
        (None, None) => input::prompt_new_password()?,
        _ => return deliver_with_new_password(&args),
    };
    deliver(&args, &password)
}

fn deliver_with_new_password(args: &Args) -> Result<()> {
    let password = Password::generate();
    let path = save_password(&password, args.password_file.as_deref())?;
    // The password is useless if its hash was not delivered, and its file would block the next run.
    deliver(args, &password).inspect_err(|_| drop(std::fs::remove_file(&path)))?;
    eprintln!("The admin password is in {}.", path.display());
    Ok(())
}

fn deliver(args: &Args, password: &Password) -> Result<()> {
    let key = SigningKey::generate();
    let account = "pipeline".parse().into_diagnostic()?;
    let variables = json!({
        "server_secretkey": String::from_utf8_lossy(key.expose()),
        "pipeline_token": Claims::new(&account, now(), args.expires_in).sign(&key),
        "admin_password_hash": password.hash(),
    });
    let text = format!("{variables:#}");
    let Some(path) = &args.out else {
        return output::print(text);
    };
    let (written, path) = (output::write_private(path, &text), path.display());
    written
        .into_diagnostic()
        .wrap_err(format!("cannot write {path}"))?;
    eprintln!("Wrote {path}. Keep it out of Git, and give it to Terraform with -var-file.");
    Ok(())
}

fn save_password(password: &Password, chosen: Option<&Path>) -> Result<PathBuf> {
    let mut path = chosen.map_or("argocd-admin-password.txt".into(), Path::to_owned);
    let mut number = 1;
    loop {
        match output::write_private(&path, password.expose()) {
            Ok(()) => return Ok(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists && chosen.is_none() => {
                number += 1;
                path = format!("argocd-admin-password-{number}.txt").into();
            }
            Err(error) => {
                return Err(error).into_diagnostic().wrap_err(format!(
                    "cannot save the password in {}: choose another --password-file",
                    path.display()
                ));
            }
        }
    }
}
