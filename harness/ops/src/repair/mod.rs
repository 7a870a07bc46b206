//! Repairs for what the doctor finds.
