//! Brings a running Argo CD under the module.
