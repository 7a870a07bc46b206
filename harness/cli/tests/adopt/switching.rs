//! The root module's own check of `install`, which sends users to `adopt`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::caller::{Caller, in_module, password, resource};

const ONE: &str = "one block";
const TWO: &str = "two blocks";

/// A call's name and form, the form in its state, whether that state has the rest of the root
/// module and a bootstrap inside it, and whether the plan must stop.
type Case = (
    &'static str,
    &'static str,
    Option<&'static str>,
    bool,
    bool,
    bool,
);

#[rustfmt::skip]
const CASES: [Case; 8] = [
    ("first_install",        ONE, None,      false, false, false),
    ("release_not_moved",    ONE, None,      true,  false, true),
    ("release_moved",        ONE, None,      true,  true,  false),
    ("turned_on_not_moved",  ONE, Some(TWO), true,  false, true),
    ("password_replaced",    ONE, Some(ONE), true,  false, false),
    ("turned_off_not_moved", TWO, Some(ONE), true,  true,  true),
    ("turned_off_moved",     TWO, Some(ONE), true,  false, false),
    ("release_upgraded",     TWO, None,      true,  false, false),
];

#[test]
fn terraform_1_9_stops_a_change_of_form_without_a_move() {
    stops_only_what_would_destroy_the_bootstrap("terraform-1.9");
}

#[test]
#[ignore = "slow, so `.ci/run plans` runs it"]
fn opentofu_1_9_stops_a_change_of_form_without_a_move() {
    stops_only_what_would_destroy_the_bootstrap("tofu-1.9");
}

fn stops_only_what_would_destroy_the_bootstrap(engine: &'static str) {
    let code = String::from_iter(CASES.map(call)) + "resource \"terraform_data\" \"new\" {}\n";
    let caller = Caller::new(engine, &code, Vec::new());
    caller.write_state(&CASES.map(state).concat());
    // Only the check and what it depends on are planned, which takes a third of the time.
    let targets = CASES.map(|case| format!("-target=module.{}.terraform_data.form", case.0));
    let mut arguments = vec!["plan", "-no-color", "-out=plan"];
    arguments.extend(targets.iter().map(String::as_str));

    caller.run(engine, &arguments).gives(
        1,
        &[
            "from = module.bootstrap\n    to   = module.argocd.module.bootstrap[0]",
            "from = module.argocd.module.bootstrap[0]\n    to   = module.bootstrap",
            "`argocd-stack adopt`",
        ],
    );

    let plan = caller.saved_plan();
    let checks = plan["checks"].as_array().unwrap().iter();
    let statuses = BTreeMap::from_iter(checks.filter_map(|check| {
        let address = check["address"]["to_display"].as_str()?;
        Some((address, check["status"].as_str()?))
    }));
    for (name, .., must_stop) in CASES {
        let status = statuses[&*format!("module.{name}.terraform_data.form")];
        assert_eq!(status, if must_stop { "fail" } else { "pass" }, "{name}");
    }
}

fn call((name, form, ..): Case) -> String {
    let mut inputs = String::from(match form {
        ONE => "install = true",
        _ => "server_secretkey = \"key\"\n accounts_pipeline_tokens = \"[]\"",
    });
    // A pending change in the caller's depends_on puts off every read in the module.
    if name == "release_upgraded" {
        inputs += "\n depends_on = [terraform_data.new]";
    }
    format!(
        "module {name:?} {{\n source = \"../\"\n cluster_name = \"a\"\n base_domain = \"example.test\"\n {inputs}\n}}\n"
    )
}

fn state((name, _, form, has_root, has_bootstrap, _): Case) -> Vec<Value> {
    let data = |address: &str, input: Option<&str>| {
        let input = input.map(|text| json!({"value": text, "type": "string"}));
        let attributes = json!({"id": "a", "input": input, "output": input});
        let instance = json!({"schema_version": 0, "attributes": attributes});
        resource(&format!("module.{name}.{address}"), "terraform", instance)
    };
    let bootstrap = format!("module.{name}.module.bootstrap[0]");
    let resources = [
        form.map(|_| data("terraform_data.form", form)),
        has_root.then(|| data("terraform_data.bootstrapped", None)),
        has_bootstrap.then(|| in_module(&bootstrap, password("redis", "redis"))),
    ];
    resources.into_iter().flatten().collect()
}
