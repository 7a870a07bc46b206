//! The backup file and the keys, as users have them.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::site::*;
use crate::stand_in::*;

fn ssh_keygen(site: &Site, file: &str, passphrase: &str) {
    let mut keygen = assert_cmd::Command::new("ssh-keygen");
    keygen.current_dir(&site.folder.0);
    keygen.args(["-t", "ed25519", "-a", "1", "-f", file, "-N", passphrase]);
    keygen.assert().success();
}

#[test]
fn the_file_is_private_opens_with_age_and_replaces_no_other() {
    let site = Site::new([]);
    site.back_up();
    let path = site.folder.path("backup.age");
    assert_eq!(
        fs::metadata(&path).unwrap().permissions().mode() & 0o777,
        0o600
    );
    let document: Value = serde_json::from_str(&site.tool("age -d -i key.txt backup.age")).unwrap();
    assert_eq!(document["argocdStackBackup"], 1);

    let before = fs::read(&path).unwrap();
    assert_fails(
        &site.folder.run("backup -R key.pub --out backup.age"),
        2,
        "name a new file",
    );
    assert_eq!(fs::read(&path).unwrap(), before);
    assert_fails(
        &site.folder.run("backup -R key.pub --out absent/a"),
        1,
        "cannot write absent/a",
    );
}

#[test]
fn each_kind_of_key_works_however_its_file_was_saved() {
    let site = Site::new([]);
    let folder = &site.folder;
    ssh_keygen(&site, "ssh", "");
    site.tool("age-keygen -pq -o pq");
    site.tool("age-keygen -y -o pq.pub pq");
    let edited =
        |file| format!("\u{feff}# Ours\n\n  {}\n", folder.read(file)).replace('\n', " \r\n");
    folder.write("team", edited("ssh.pub"));
    let key = folder.read("key.pub");
    succeeded(folder.run_with(
        &["backup", "-r", &key, "-R", "team", "--out", "backup.age"],
        &[],
    ));
    succeeded(folder.run("backup -R pq.pub --out pq.age"));

    for (identity, backup) in [
        ("key.txt", "backup.age"),
        ("ssh", "backup.age"),
        ("pq", "pq.age"),
    ] {
        site.tool(&format!("age -d -i {identity} {backup}"));
        let text = edited(identity);
        let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        for bytes in [text.into_bytes(), utf16] {
            fs::write(folder.path("identity"), bytes).unwrap();
            succeeded(folder.run(&format!("restore {backup} -i identity")));
        }
    }
}

#[test]
fn a_key_that_cannot_be_used_is_explained_and_not_repeated() {
    let site = Site::new([]);
    site.back_up();
    let folder = &site.folder;
    ssh_keygen(&site, "locked", "a passphrase");
    let file = folder.read("key.txt");
    let private = file.lines().last().unwrap();
    folder.write("cut", &private[..60]);
    folder.write("empty", "# Nothing\n");
    for (call, message) in [
        (
            &*format!("backup --out a -r {private}"),
            "--recipient holds a private key",
        ),
        ("backup --out a -R key.txt", "key.txt holds a private key"),
        (
            "backup --out a -r age1short",
            "line 1 of --recipient is not a whole public key",
        ),
        ("backup --out a -R empty", "empty holds no key"),
        ("backup --out a -R absent", "cannot read absent"),
        ("backup --out a", "--recipient"),
        (
            &format!("restore backup.age -i {private}"),
            "--identity takes a file's name",
        ),
        (
            "restore backup.age -i key.pub",
            "key.pub holds a public key",
        ),
        (
            "restore backup.age -i cut",
            "cut has no whole private key on line 1",
        ),
        ("restore backup.age -i locked", "locked has a passphrase"),
        (
            "restore key.txt -i backup.age",
            "backup.age is itself encrypted",
        ),
    ] {
        let ran = folder.run(call);
        assert_fails(&ran, 2, message);
        assert!(!ran.err.contains(&private[20..50]), "{call}");
    }
    assert!(!folder.path("a").exists());
}

#[test]
fn a_file_that_cannot_be_restored_is_explained() {
    // age encrypts in chunks of 64 KiB, so this file has an intact chunk before its last.
    let site = Site::new([secret("large", &[("a", &"a".repeat(60_000))])]);
    site.back_up();
    let folder = &site.folder;
    let refuses = |file: &str, identity: &str, message: &str| {
        let ran = folder.run(&format!("restore {file} -i {identity} --yes --context new"));
        assert_fails(&ran, 1, &format!("cannot restore from {file}"));
        assert_fails(&ran, 1, message);
    };
    site.tool("age-keygen -o other.txt");
    refuses("backup.age", "other.txt", "not encrypted to this identity");
    refuses("kubeconfig", "key.txt", "not a file of age");

    let whole = fs::read(folder.path("backup.age")).unwrap();
    for length in [0, 10, 100, 1000, whole.len() - 1] {
        fs::write(folder.path("cut.age"), &whole[..length]).unwrap();
        refuses("cut.age", "key.txt", "cut short or damaged");
    }
    for (content, message) in [
        (json!({ "argocdStackBackup": 2 }), "format version 2"),
        (
            json!({ "argocdStackBackup": 1, "takenAt": KEY }),
            "not to a backup",
        ),
        (json!(KEY), "not to a backup"),
    ] {
        folder.write("content", content);
        site.tool("age --armor -R key.pub -o other.age content");
        refuses("other.age", "key.txt", message);
    }
    assert!(site.new.requests().is_empty());
}
