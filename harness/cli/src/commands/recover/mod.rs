#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> miette::Result<()> {
    miette::bail!("recover is not built")
}
