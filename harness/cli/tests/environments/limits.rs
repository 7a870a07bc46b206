//! Plans that are large, deep, or something else altogether.

use std::fs::File;
use std::time::Instant;

use crate::repository::{Ran, Repository};

#[test]
fn ten_thousand_resources_are_read_faster_than_terraform_writes_them() {
    // Terraform's time grows with the square of one block's count.
    let blocks = (0..100).map(|index| {
        format!("resource \"terraform_data\" \"r{index}\" {{\n  count = 100\n  input = {{ index = count.index }}\n}}\n")
    });
    let repository = Repository::new(&[("main.tf", &blocks.collect::<String>())]);
    repository.tool("terraform plan -out=saved -json");
    let started = Instant::now();
    let json = repository.tool("terraform show -json saved");
    let writing = started.elapsed();
    repository.write("plan.json", &json);

    // The limit is on the heap, in KiB.
    let (binary, memory) = (env!("CARGO_BIN_EXE_argocd-stack"), json.len() * 16 / 1024);
    let mut guard = repository.command("sh", "-c");
    guard.args([
        &format!("ulimit -d {memory} && exec \"$0\" guard plan.json"),
        binary,
    ]);
    let started = Instant::now();
    let output = guard.output().unwrap();
    let reading = started.elapsed();
    Ran::of(output, 0).says(&["allowed (create 10000)"]);
    println!(
        "{} bytes: written in {writing:?}, read in {reading:?}",
        json.len()
    );
    assert!(reading < writing, "{reading:?} against {writing:?}");

    let markdown = repository.run("guard plan.json --format markdown", 0);
    assert!(markdown.says(&["more lines"]).out.len() < 65_536);
}

#[test]
fn what_is_no_known_plan_is_refused_with_the_cause() {
    let code = "resource \"terraform_data\" \"a\" { input = sensitive(\"hush\") }";
    let repository = Repository::new(&[("main.tf", code)]);
    let log = repository.tool("terraform plan -out=saved -json");
    let plan = repository.tool("terraform show -json saved");
    repository.tool("terraform apply saved");
    let version = |version| plan.replacen("\"format_version\":\"1.", version, 1);
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    for (text, code, cause) in [
        (version("\"format_version\":\"2."), 2, "format version 2"),
        (version("\"format_version\":\"1.99"), 0, "create 1"),
        (format!("\u{feff}{plan}\r\n"), 0, "create 1"),
        (
            plan.replace("[\"create\"]", "[\"shred\"]"),
            1,
            "does not know this action",
        ),
        (plan.replace("[\"create\"]", "\"hush\""), 2, "another shape"),
        (plan.replace("\"hush\"", &deep), 2, "deeper than 120 levels"),
        (plan[..plan.len() / 2].into(), 2, "cut off"),
        (String::new(), 2, "empty"),
        (log, 2, "the log of"),
        (repository.tool("terraform show -json"), 2, "a state"),
    ] {
        repository.write("plan.json", text);
        repository.run("guard plan.json", code).says(&[cause]);
    }
    repository.run("guard saved", 2).says(&["binary form"]);
    let huge = File::create(repository.path("huge.json")).unwrap();
    huge.set_len(1 << 40).unwrap();
    repository
        .run("guard huge.json", 2)
        .says(&["larger than 256 MiB"]);
}
