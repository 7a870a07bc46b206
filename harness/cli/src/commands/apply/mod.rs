#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> miette::Result<()> {
    miette::bail!("apply is not built")
}
