use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

fn located(variables: &[(&str, &str)]) -> Result<PathBuf> {
    locate(|name| Some(variables.iter().find(|(key, _)| *key == name)?.1.into()))
}

#[test]
fn the_override_comes_before_xdg_and_xdg_before_home() {
    let all = [
        ("HOME", "/h"),
        ("XDG_CACHE_HOME", "/x"),
        ("ARGOCD_STACK_CACHE", "/o"),
    ];
    assert_eq!(located(&all).unwrap(), Path::new("/o"));
    assert_eq!(located(&all[..2]).unwrap(), Path::new("/x/argocd-stack"));
    let home = located(&[("HOME", "/h"), ("XDG_CACHE_HOME", "")]).unwrap();
    assert_eq!(home, Path::new("/h/.cache/argocd-stack"));
}

#[test]
fn a_missing_or_unusable_directory_names_the_override() {
    for variables in [&[][..], &[("HOME", "/a:b")]] {
        let message = located(variables).unwrap_err().to_string();
        assert!(message.contains("Set ARGOCD_STACK_CACHE"), "{message}");
    }
}

#[test]
fn an_interrupted_entry_leaves_nothing_in_the_next_one() {
    let cache = tempfile::tempdir().unwrap();
    let entry = cache.path().join("tool-1.0");
    let interrupted = ensure(entry.clone(), |partial| {
        fs::create_dir_all(partial.join("half")).at(partial)?;
        Err(Error::unusable("cut off", "Try again"))
    });
    assert!(interrupted.is_err() && !entry.exists());

    ensure(entry.clone(), |partial| fs::create_dir(partial).at(partial)).unwrap();
    assert_eq!(fs::read_dir(entry).unwrap().count(), 0);
}

#[test]
fn callers_that_race_make_an_entry_once() {
    let cache = tempfile::tempdir().unwrap();
    let made = AtomicUsize::new(0);
    let make = |partial: &Path| {
        made.fetch_add(1, Ordering::SeqCst);
        std::thread::sleep(std::time::Duration::from_millis(50));
        fs::write(partial, "whole").at(partial)
    };
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| ensure(cache.path().join("tool"), make).unwrap());
        }
    });
    assert_eq!(made.into_inner(), 1);
}
