//! Writes an image as an archive that both Docker and containerd load.
//! Going through `docker build` and `docker save` would copy every byte three more times.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rattler_digest::compute_file_digest;
use serde_json::{Value, json};
use sha2::Sha256;
use tar::{Builder, EntryType, Header};

use super::MIRROR;
use super::rootfs::Rootfs;
use crate::error::{At, Result};
use crate::tools::conda::Package;
use crate::{cache, progress};

const PATH: &str = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

#[derive(Debug)]
enum Entry {
    Program(Package, &'static str),
    Provider(Package),
    Text(String),
    Link(String),
    Directory { owner: u64 },
}

#[derive(Debug, Default)]
pub(crate) struct Recipe {
    title: &'static str,
    layers: Vec<Rootfs>,
    tags: Vec<String>,
    entries: Vec<(String, Entry)>,
    config: Value,
}

impl Recipe {
    /// `config` is the object of that name in an OCI image's configuration.
    pub(super) fn new(title: &'static str, layers: &[Rootfs], mut config: Value) -> Self {
        let mut variables = config["Env"].as_array().cloned().unwrap_or_default();
        variables.push(PATH.into());
        config["Env"] = variables.into();
        Self {
            title,
            layers: layers.to_vec(),
            config,
            ..Self::default()
        }
    }

    pub(super) fn tag(&mut self, repository_and_tag: &str) {
        self.tags.push(format!("{MIRROR}/{repository_and_tag}"));
    }

    /// Puts one of a package's programs in /usr/local/bin.
    pub(super) fn program(&mut self, package: Package, name: &'static str) {
        let path = format!("usr/local/bin/{name}");
        self.entries.push((path, Entry::Program(package, name)));
    }

    /// Puts a provider in a directory that OpenTofu can use as a file system mirror.
    pub(super) fn provider(&mut self, package: Package, mirror: &str) {
        let path = format!("{mirror}/registry.opentofu.org");
        self.entries.push((path, Entry::Provider(package)));
    }

    /// Puts a script in /usr/local/bin.
    pub(super) fn script(&mut self, name: &str, text: &str) {
        self.text(&format!("usr/local/bin/{name}"), text);
    }

    /// The file is executable if it starts with `#!`.
    pub(super) fn text(&mut self, path: &str, text: &str) {
        self.entries.push((path.into(), Entry::Text(text.into())));
    }

    pub(super) fn link(&mut self, path: &str, target: &str) {
        self.entries.push((path.into(), Entry::Link(target.into())));
    }

    pub(super) fn directory(&mut self, path: &str, owner: u64) {
        self.entries.push((path.into(), Entry::Directory { owner }));
    }

    /// An image with no tags of its own is tagged by content, so a changed recipe is a new image.
    pub fn names(&self) -> Vec<String> {
        if self.tags.is_empty() {
            return vec![format!("{MIRROR}/{}:{}", self.title, self.fingerprint())];
        }
        self.tags.clone()
    }

    pub fn file_name(&self) -> String {
        format!("{}-{}.tar", self.title, self.fingerprint())
    }

    fn fingerprint(&self) -> String {
        let layers: Vec<_> = self.layers.iter().map(Rootfs::arguments).collect();
        cache::fingerprint(format!(
            "{layers:?}{:?}{:?}{}",
            self.tags, self.entries, self.config
        ))
    }

    pub fn build(&self, cache: &Path) -> Result<PathBuf> {
        cache::ensure(cache.join("images").join(self.file_name()), |archive| {
            progress::step(&format!("Building the {} image", self.title), || {
                let layers = self.layers.iter().map(|rootfs| rootfs.build(cache));
                let mut layers = layers.collect::<Result<Vec<_>>>()?;
                let top = archive.with_extension("layer");
                self.write_top_layer(&top, cache)?;
                layers.push(top.clone());
                self.write_archive(archive, &layers).at(archive)?;
                cache::remove(&top)
            })
        })
    }

    fn write_top_layer(&self, layer: &Path, cache: &Path) -> Result<()> {
        let mut tar = Builder::new(File::create(layer).at(layer)?);
        for (path, entry) in &self.entries {
            match entry {
                Entry::Program(package, name) => {
                    let program = package.install(cache)?.join("bin").join(name);
                    append(&mut tar, path, 0o755, &fs::read(&program).at(&program)?)
                }
                Entry::Provider(package) => {
                    let plugins = package.install(cache)?.join("plugins");
                    tar.append_dir_all(path, plugins.join("registry.terraform.io"))
                }
                Entry::Text(text) => {
                    let mode = if text.starts_with("#!") { 0o755 } else { 0o644 };
                    append(&mut tar, path, mode, text.as_bytes())
                }
                Entry::Link(target) => {
                    tar.append_link(&mut header(EntryType::Symlink, 0o777, 0), path, target)
                }
                Entry::Directory { owner } => {
                    let mut header = header(EntryType::Directory, 0o755, *owner);
                    tar.append_data(&mut header, path, io::empty())
                }
            }
            .at(layer)?;
        }
        tar.finish().at(layer)
    }

    fn write_archive(&self, archive: &Path, layers: &[PathBuf]) -> io::Result<()> {
        let mut tar = Builder::new(File::create(archive)?);
        tar.sparse(false);
        let (mut files, mut digests) = (Vec::new(), Vec::new());
        for layer in layers {
            let digest = hex::encode(compute_file_digest::<Sha256>(layer)?);
            let file = format!("{digest}.tar");
            tar.append_path_with_name(layer, &file)?;
            files.push(file);
            digests.push(format!("sha256:{digest}"));
        }
        let config = json!({
            "architecture": "amd64",
            "os": "linux",
            "config": self.config,
            "rootfs": { "type": "layers", "diff_ids": digests },
        });
        let manifest =
            json!([{ "Config": "config.json", "RepoTags": self.names(), "Layers": files }]);
        for (name, content) in [("config.json", config), ("manifest.json", manifest)] {
            append(&mut tar, name, 0o644, content.to_string().as_bytes())?;
        }
        tar.finish()
    }
}

fn header(kind: EntryType, mode: u32, owner: u64) -> Header {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_mode(mode);
    header.set_uid(owner);
    header.set_gid(owner);
    header.set_size(0);
    header
}

fn append(tar: &mut Builder<impl Write>, path: &str, mode: u32, content: &[u8]) -> io::Result<()> {
    let mut header = header(EntryType::Regular, mode, 0);
    header.set_size(content.len() as u64);
    tar.append_data(&mut header, path, content)
}

#[cfg(test)]
#[path = "../../tests/unit/images_archive.rs"]
mod tests;
