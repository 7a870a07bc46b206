use miette::{Result, bail};

use crate::usage::usage;
use crate::{input, output};

/// Hash the admin password with bcrypt, or check it against a hash
///
/// The password comes from standard input, less one final line end, or from a hidden prompt.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  argocd-stack hash
  argocd-stack hash --verify \"$HASH\" < password.txt")]
pub struct Args {
    /// Exit with 0 if the password matches this hash, and with 1 if not
    #[arg(long, value_name = "HASH")]
    verify: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let password = match input::piped()? {
        Some(bytes) => input::parse_password(&bytes)?,
        None if args.verify.is_some() => input::prompt_password()?,
        None => input::prompt_new_password()?,
    };
    let Some(hash) = args.verify else {
        return output::print(password.hash());
    };
    if !password.matches(hash.trim()).map_err(usage)? {
        bail!("the password does not match the hash");
    }
    output::print("The password matches the hash.")
}
