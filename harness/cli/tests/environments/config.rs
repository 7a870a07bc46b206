use crate::repository::{CONFIG, Repository};

const SAMPLE: &str = r#"# One environment
[environments.prod]
directories = [
  "a",
  { path = "b", after = ["a"] },
]

[[environments.prod.approvals]]
address = "random_id.a"
expires = 2999-01-31
"#;

#[test]
fn the_file_means_the_same_however_it_was_saved() {
    let repository = Repository::new(&[(
        "main.tf",
        "resource \"random_id\" \"a\" { byte_length = 1 }",
    )]);
    repository.tool("terraform init");
    repository.tool("terraform apply -auto-approve");
    repository.tool("terraform plan -destroy -out=saved");
    repository.write("plan.json", repository.tool("terraform show -json saved"));
    repository.write(CONFIG, SAMPLE);
    let expected = repository.run("guard plan.json", 0).out;
    assert!(expected.contains("Approved until 2999-01-31"));

    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    for bytes in [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
        SAMPLE.replace("2999-01-31", "\"2999-01-31\"").into(),
        SAMPLE.replace('"', "'").trim_end().into(),
        SAMPLE.replace("[\"a\"]", "['.\\a\\']").into(),
    ] {
        repository.write(CONFIG, bytes);
        assert_eq!(repository.run("guard plan.json", 0).out, expected);
    }

    let today = &argocd_stack_token::format_time(argocd_stack_token::now() + 60)[..10];
    for (expires, code) in [
        (today, 0),
        ("9999-12-31", 0),
        ("2999-01-31T10:00:00+02:00", 0),
        ("'2020-01-31T10:00:00Z'", 1),
    ] {
        repository.write(CONFIG, SAMPLE.replace("2999-01-31", expires));
        repository.run("guard plan.json", code);
    }
}

#[test]
fn a_fault_is_refused_with_its_line() {
    let repository = Repository::new(&[]);
    for (old, new, line, cause) in [
        (
            "# One environment",
            "engin = 'tofu'",
            1,
            "unknown field `engin`",
        ),
        ("# One environment", "engine = 'pulumi'", 1, "is no engine"),
        ("after", "needs", 5, "unknown field `needs`"),
        ("address", "adress", 9, "unknown field `adress`"),
        (
            "\"a\",",
            "{ path = 'a', after = ['b'] },",
            5,
            "a after b after a",
        ),
        ("[\"a\"]", "['b']", 5, "b after b"),
        ("[\"a\"]", "['c']", 5, "no directory of this environment"),
        ("path = \"b\"", "path = './a/'", 5, "already a directory"),
        ("\"a\",", "'envs/*',", 4, "is a pattern"),
        ("\"a\",", "“a”,", 4, "typographic quotes"),
        (
            "random_id.a",
            "random_id.*",
            9,
            "not one resource's address",
        ),
        ("expires = 2999-01-31", "", 8, "missing field `expires`"),
        ("2999-01-31", "2999-02-30", 10, "date"),
        ("2999-01-31", "'2999-02-30'", 10, "year-month-day"),
        ("2999-01-31", "'01/02/2999'", 10, "year-month-day"),
        ("2999-01-31", "31.01.2999", 10, "A date is written as"),
        ("2999-01-31", "2999-01-31T10:00:00", 10, "no time zone"),
    ] {
        repository.write(CONFIG, SAMPLE.replace(old, new).replace('\n', "\r\n"));
        let place = format!("argocd-stack.toml, line {line}:");
        repository.run("plan", 2).says(&[&place, cause]);
    }
    repository.write(CONFIG, SAMPLE);
    repository
        .run("plan", 2)
        .says(&["lists \"a\", which is not there"]);
    repository
        .run("plan --env dev", 2)
        .says(&["there are [\"prod\"]"]);
    repository
        .run("plan --config other.toml", 2)
        .says(&["cannot read other.toml"]);
}
