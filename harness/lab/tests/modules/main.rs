//! Both modules, as a caller meets them: planned by the real tools, with no cluster.

mod calls;
mod declarations;
mod examples;
mod interface;
mod oidc;
mod plugins;
mod pods;
mod reference;
mod refusals;
mod sandbox;
mod suites;
mod unknown;
mod warnings;
