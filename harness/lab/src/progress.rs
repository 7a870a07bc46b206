use std::time::Instant;

use crate::error::Result;

/// Announces a step on standard error, then says how it ended.
pub(crate) fn step<T>(title: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    eprintln!("• {title} ...");
    let started = Instant::now();
    let result = work();
    let mark = if result.is_ok() { '✓' } else { '✗' };
    eprintln!("{mark} {title} ({} s)", started.elapsed().as_secs());
    result
}
