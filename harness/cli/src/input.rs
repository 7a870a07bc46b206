//! Secrets come from standard input, a hidden prompt or a file, never from arguments.

use std::io::{self, IsTerminal, Read};

use argocd_stack_token::Password;
use miette::{IntoDiagnostic, Result, WrapErr, bail};

use crate::usage::usage;

/// The most bytes that are read. No Kubernetes Secret is larger.
const LONGEST_INPUT: u64 = 1 << 20;

pub fn read_bounded(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(LONGEST_INPUT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LONGEST_INPUT {
        return Err(io::Error::other("it is longer than 1 MiB"));
    }
    Ok(bytes)
}

/// All of standard input, or `None` if that is a terminal.
pub fn piped() -> Result<Option<Vec<u8>>> {
    if io::stdin().is_terminal() {
        return Ok(None);
    }
    let unreadable = |error| usage(format!("cannot read standard input: {error}"));
    read_bounded(io::stdin()).map(Some).map_err(unreadable)
}

fn hidden(prompt: &str) -> Result<String> {
    rpassword::prompt_password(prompt)
        .into_diagnostic()
        .wrap_err("cannot read from the terminal")
}

pub fn parse_password(input: &[u8]) -> Result<Password> {
    let password = Password::from_input(input).map_err(usage)?;
    let text = password.expose();
    if text.contains(char::is_control) {
        eprintln!(
            "warning: the password holds a line end or another control character, which a login form cannot take"
        );
    } else if text.trim() != text {
        eprintln!("warning: the password starts or ends with a space, which is part of it");
    }
    Ok(password)
}

pub fn prompt_password() -> Result<Password> {
    Password::new(&hidden("Password: ")?).map_err(usage)
}

/// Asks twice, since a typing error that nobody can see would lock the admin out.
pub fn prompt_new_password() -> Result<Password> {
    let password = prompt_password()?;
    if hidden("Again: ")? != password.expose() {
        return Err(usage("the two passwords differ"));
    }
    Ok(password)
}

/// A JWT, without the white space, byte order mark or `Bearer` that it was copied with.
pub fn token() -> Result<String> {
    let text = match piped()? {
        Some(bytes) => String::from_utf8(bytes).map_err(|_| {
            usage("the token on standard input is not UTF-8 text: save it as UTF-8")
        })?,
        None => hidden("Token: ")?,
    };
    let text = text.trim_start_matches('\u{feff}').trim();
    match text.strip_prefix("Bearer ").unwrap_or(text) {
        "" => Err(usage("no token was given: pipe one to standard input")),
        token => Ok(token.into()),
    }
}

/// Says what is about to change, and fails unless `--yes` was given or the user agrees.
pub fn confirm(change: &str, yes: bool) -> Result<()> {
    eprintln!("{change}");
    if yes {
        return Ok(());
    }
    if !io::stdin().is_terminal() {
        return Err(usage(
            "nothing was changed: there is no terminal to ask on, so pass --yes",
        ));
    }
    eprint!("Continue? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).into_diagnostic()?;
    if !matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") {
        bail!("cancelled: nothing was changed");
    }
    Ok(())
}
