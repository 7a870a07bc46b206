use super::*;

fn with_script(script: &str) -> Recipe {
    let mut recipe = Recipe::new("sample", &[], json!({}));
    recipe.text("start", script);
    recipe
}

#[test]
fn the_name_follows_the_content() {
    assert_eq!(with_script("a").names(), with_script("a").names());
    assert_ne!(with_script("a").names(), with_script("b").names());
}

#[test]
fn only_scripts_are_executable_and_directories_keep_their_owner() {
    let scratch = tempfile::tempdir().unwrap();
    let layer = scratch.path().join("layer.tar");
    let mut recipe = with_script("#!/bin/sh\n");
    recipe.text("settings", "a = 1\n");
    recipe.directory("home", 999);
    recipe.write_top_layer(&layer, scratch.path()).unwrap();

    let mut tar = tar::Archive::new(File::open(layer).unwrap());
    let headers = tar
        .entries()
        .unwrap()
        .map(|entry| entry.unwrap().header().clone());
    let found: Vec<_> = headers
        .map(|header| (header.mode().unwrap(), header.uid().unwrap()))
        .collect();
    assert_eq!(found, [(0o755, 0), (0o644, 0), (0o755, 999)]);
}
