//! The user's Applications, ApplicationSets and projects: from the first apply to their removal.

pub mod first_apply;
pub mod removal;
mod site;
pub mod takeover;
pub mod waiting;
