use crate::InputError;

/// A role of an AppProject. It is shown as the subject of its tokens, `proj:PROJECT:ROLE`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
#[display("proj:{project}:{name}")]
pub struct ProjectRole {
    project: String,
    name: String,
}

impl ProjectRole {
    /// Refuses names that would change the meaning of a token's subject or of a request's path.
    pub fn new(project: &str, name: &str) -> Result<Self, InputError> {
        let is_made_of = |text: &str, signs: [char; 2]| {
            let allowed = |c: char| c.is_ascii_alphanumeric() || signs.contains(&c);
            text.starts_with(|c: char| c.is_ascii_alphanumeric()) && text.chars().all(allowed)
        };
        if !is_made_of(project, ['-', '.']) {
            return Err(InputError::ProjectName(project.into()));
        }
        if !is_made_of(name, ['-', '_']) {
            return Err(InputError::RoleName(name.into()));
        }
        Ok(Self {
            project: project.into(),
            name: name.into(),
        })
    }

    pub fn project(&self) -> &str {
        &self.project
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}
