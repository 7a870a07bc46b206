use std::collections::{BTreeMap, BTreeSet};

use toml::Spanned;

use super::{Fault, fault, import, path, syntax};
use crate::config::Directory;

/// In an order in which they can run.
pub(super) fn directories(listed: &[Spanned<syntax::Listed>]) -> Result<Vec<Directory>, Fault> {
    let mut pending = Vec::new();
    for written in listed {
        let entry = &written.get_ref().0;
        let after = entry.after.iter().map(|it| Ok((path(it)?, it)));
        let after: Vec<_> = after.collect::<Result<_, Fault>>()?;
        pending.push((path(&syntax::path_of(written))?, after, entry));
    }
    for (name, written) in pending.iter().flat_map(|(_, after, _)| after) {
        if !pending.iter().any(|(path, ..)| path == name) {
            let problem =
                format!("after names {name:?}, which is no directory of this environment");
            return Err(fault(written, problem));
        }
    }
    let mut ordered: Vec<Directory> = Vec::new();
    while !pending.is_empty() {
        let done = |name: &String| ordered.iter().find(|it| it.path == *name);
        let is_ready = |after: &[(String, _)]| after.iter().all(|(name, _)| done(name).is_some());
        let Some(next) = pending.iter().position(|(_, after, _)| is_ready(after)) else {
            // Each of the rest waits for another of them, so following that comes round.
            let waits: BTreeMap<_, _> = (pending.iter())
                .filter_map(|(path, after, _)| {
                    Some((path, after.iter().find(|it| done(&it.0).is_none())?))
                })
                .collect();
            let mut trail = vec![pending[0].0.as_str()];
            let mut step = waits[&pending[0].0];
            while !trail.contains(&step.0.as_str()) {
                trail.push(&step.0);
                step = waits[&step.0];
            }
            let cycle: Vec<_> = trail.into_iter().skip_while(|it| *it != step.0).collect();
            let problem = format!(
                "the order has a cycle: {} after {}",
                cycle.join(" after "),
                step.0
            );
            return Err(fault(step.1, problem));
        };
        let (path, after, entry) = pending.remove(next);
        let earlier = after.iter().filter_map(|(name, _)| done(name));
        let upstream: BTreeSet<_> = earlier
            .flat_map(|it| it.upstream.iter().chain([&it.path]).cloned())
            .collect();
        ordered.push(Directory {
            path,
            upstream,
            imports: entry.imports.iter().map(import).collect::<Result<_, _>>()?,
        });
    }
    Ok(ordered)
}
