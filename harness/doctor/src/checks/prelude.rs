//! What the checks are written with.

pub(crate) use crate::action::{Action, pod_id};
pub use crate::check::{Check, Fault, Faults, RECOVER, combine, faults};
pub use crate::prelude::*;
pub use crate::report::Severity;
pub use crate::seen::Seen;
pub use crate::seen::objects::Objects;
pub use crate::seen::state::{Subject, subject};
