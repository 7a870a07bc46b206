//! Sorts an environment's directories into an order in which they can run.

use std::collections::BTreeMap;

use toml::Spanned;

use super::syntax::{self, Checked, Fault, fault, path_of};
use super::values::{import, path};
use crate::environment::Directory;

/// For each directory, those that its `after` names and that have no place in the order yet.
type Waits = BTreeMap<String, Vec<Spanned<String>>>;

pub(super) fn directories(listed: &[Spanned<syntax::Directory>]) -> Checked<Vec<Directory>> {
    let (mut pending, mut waits) = (Vec::new(), Waits::new());
    for written in listed {
        let entry = written.get_ref();
        let after = (entry.after.iter()).map(|it| Ok(Spanned::new(it.span(), path(it)?)));
        let path = path(&path_of(written))?;
        waits.insert(path.clone(), after.collect::<Checked<_>>()?);
        pending.push(Directory {
            path,
            upstream: Default::default(),
            imports: entry.imports.iter().map(import).collect::<Checked<_>>()?,
        });
    }
    let mut named = pending.iter().flat_map(|it| &waits[&it.path]);
    if let Some(unknown) = named.find(|it| !waits.contains_key(it.get_ref())) {
        let name = unknown.get_ref();
        let problem = format!("after names {name:?}, which is no directory of this environment");
        return Err(fault(unknown, problem));
    }
    let mut ordered = Vec::new();
    while let Some(first) = pending.first() {
        let next = pending.iter().position(|it| waits[&it.path].is_empty());
        let next = pending.remove(next.ok_or_else(|| cycle(&first.path, &waits))?);
        for later in &mut pending {
            let after = waits.entry(later.path.clone()).or_default();
            let met = after.extract_if(.., |it| *it.get_ref() == next.path);
            if met.count() > 0 {
                (later.upstream).extend(next.upstream.iter().chain([&next.path]).cloned());
            }
        }
        ordered.push(next);
    }
    Ok(ordered)
}

/// Each directory that is left waits for another, so following them from `start` leads in a circle.
fn cycle(start: &str, waits: &Waits) -> Fault {
    let (mut trail, mut step) = (vec![start], &waits[start][0]);
    while !trail.contains(&step.get_ref().as_str()) {
        trail.push(step.get_ref());
        step = &waits[step.get_ref()][0];
    }
    trail.push(step.get_ref());
    let cycle = Vec::from_iter(trail.into_iter().skip_while(|it| it != step.get_ref()));
    let problem = format!("the order has a cycle: {}", cycle.join(" after "));
    fault(step, problem)
}
