use argocd_stack_ops::RoleFilter;
use argocd_stack_token::AccountName;

/// The flags that narrow a command down to the tokens of one account, project or role.
#[derive(clap::Args)]
pub struct OwnerArgs {
    /// Look only at this account's tokens
    #[arg(long, value_name = "NAME", conflicts_with_all = ["project", "role"])]
    pub account: Option<AccountName>,
    /// Look only at the tokens of this project's roles
    #[arg(long, value_name = "NAME")]
    pub project: Option<String>,
    /// Look only at the tokens of this role of the project
    #[arg(long, value_name = "NAME", requires = "project")]
    role: Option<String>,
}

impl OwnerArgs {
    pub fn roles(&self) -> RoleFilter {
        RoleFilter {
            project: self.project.clone(),
            role: self.role.clone(),
        }
    }
}
