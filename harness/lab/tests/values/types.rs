//! Values that the chart, Kubernetes or Argo CD would not read as they are meant.

use std::fs;

use anyhow::Result;
use argocd_stack_lab::Tools;
use serde_json::{Value, json};

use crate::call::{Call, with_each_tool};

#[test]
fn misread_values_get_a_warning_that_quotes_no_value() -> Result<()> {
    with_each_tool(|call| {
        // The plan would otherwise show the values as this output.
        call.save(
            "main_override.tf",
            r#"output "merged" { sensitive = true }"#,
        )?;
        call.plan_values(
            r#"configs = {
              cm = {
                "statusbadge.enabled" = "TRUE"
                "cluster.inClusterEnabled" = "False"
                "timeout.reconciliation.jitter" = 15
                "users.session.duration" = "1h30m"
                "application.resourceTrackingMethod" = "annotations"
                "exec.shells" = ["bash", "sh"]
                "exec.enable" = local.later
                "server.rootpath" = "/cd"
                "policy.csv" = "g, a, role:admin"
                "webhook.gitlab.secret" = "hush"
                "repository.credentials" = "- url: https://hush@git.example.test"
                "accounts.bot" = "ApiKey"
                "accounts.mary.major" = "login"
                "accounts.bob.enabled" = true
                "resource.customizations.ignoreDifferences.all" = "jsonPointer: [/spec]"
                "oidc.config" = "issuer: $a:b\nclientID: a\nclientSecret: hush\nenableUserInfoGroups: 'true'"
                "resource.links" = "- {url: [a], 'token hush': x}"
                "kustomize.buildOptions" = ["--enable-helm"]
                url = "cd.example.test"
              }
              params = {
                "server.disable.auth" = 1
                "controller.status.procesors" = 5
                "controller.repo.server.timeout.seconds" = "90s"
                "application.namespaces" = ["a", "b"]
                "exec.enabled" = true
                "otlp.headers" = "Authorization=Basic hush=="
              }
              rbac = { "admin.enabled" = "false" }
            }
            server = {
              ingress = { enabled = "false", tls = [{ secretName = "own" }] }
              replicas = "two"
              topologySpreadConstraints = { maxSkew = 1 }
              tolerasions = []
              extraArgs = ["--insecur", "--enable-gzip", "false"]
              volumes = [{ name = "a", secret = { items = [{ key = "k", mode = 440, path = "k" }] } }]
              metrics = { serviceMonitor = { interval = 30 } }
            }
            controller = { env = [
              { name = "A", value = local.later }, { name = "ARGOCD_RECONCILIATION_TIMEOUT", value = "hush" },
            ] }
            notifications = { enabled = false, logLevel = "loud" }"#,
        )?
        .warns(&[
            r#""statusbadge.enabled" is not read as it is meant. Write true or false, in lower case"#,
            "Anything but false counts as true",
            r#""timeout.reconciliation.jitter" is not read as it is meant. Write a duration with its unit"#,
            "Write a whole number with one unit",
            "Write annotation, label or annotation+label",
            "commas between the items",
            r#""exec.enable" is not a setting that Argo CD reads. Did you mean exec.enabled?"#,
            r#"configs.cm."server.rootpath" belongs in configs.params"#,
            r#"configs.cm."policy.csv" belongs in configs.rbac"#,
            r#""webhook.gitlab.secret" is read from argocd-secret"#,
            r#""repository.credentials" is not read by Argo CD after version 2"#,
            r#""accounts.bot" is not read as it is meant"#,
            r#""accounts.mary.major" gives no account that can log in"#,
            "has no effect without accounts.bob",
            "has the field jsonPointer, which Argo CD does not read",
            r#""resource.links" is not read as it is meant"#,
            "Write text, not a list or map",
            r#""oidc.config" is not read as it is meant"#,
            r#""resource.links" has a field, which"#,
            "configs.cm.url is not read as it is meant",
            r#""server.disable.auth" is not read as it is meant"#,
            "Did you mean controller.status.processors?",
            r#"timeout.seconds" is not read as it is meant. Write a whole number, without a unit"#,
            "commas between the namespaces",
            r#"configs.params."exec.enabled" belongs in configs.cm"#,
            "with no further =",
            r#"configs.rbac."admin.enabled" belongs in configs.cm"#,
            "server.ingress.enabled must be true or false, without quotes. Helm takes this value for true",
            "goes in server.ingress.extraTls",
            "server.replicas must be a number",
            "server.topologySpreadConstraints must be a list, not a map",
            "Did you mean server.tolerations?",
            "Did you mean --insecure?",
            "--enable-gzip in server.extraArgs does not take the next argument",
            "mode 440 in server.volumes is not read as it is meant",
            "serviceMonitor.interval is not read as it is meant",
            "ARGOCD_RECONCILIATION_TIMEOUT in controller.env is not read as it is meant",
            "notifications.logLevel",
        ]);
        Ok(())
    })
}

#[test]
fn values_that_stop_a_component_are_refused_wherever_they_are_given() -> Result<()> {
    let call = Call::new("terraform")?;
    call.plan_values(
        r#"configs = {
          cm = {
            "accounts.carol" = "login"
            "accounts.carol.enabled" = "on"
            "accounts.dave@example.test" = "login"
            "resource.exclusions" = "- kinds: [*]  # hush"
            "resource.inclusions" = "- {kinds: Pod}"
            "resource.respectRBAC" = true
            "resource.compareoptions" = "ignoreAggregatedRoles: \"true\""
            "resource.customizations" = "apps/Deployment: {ignoreDifferences: {jsonPointers: [/a]}}"
          }
          params = { "server.log.level" = "loud", "reposerver.streamed.manifest.max.tar.size" = "1GB" }
        }
        global = { logging = { format = "prose" }, env = [{ name = "REDIS_COMPRESSION", value = "zip" }] }
        controller = {
          extraArgs = ["--loglevel", "hush", "--status-processors=many", "--redis hush:6379", "--app-resync"]
          podLabels = ["a"]
          resources = { limits = { memory = "2GB" } }
        }
        repoServer = { volumes = [{ name = "a", configMap = { defaultMode = 644 } }] }"#,
    )?
    .refuses_all_of(&[
        r#""accounts.carol.enabled" cannot be read, which stops every account from loading"#,
        "cannot be the key of a ConfigMap",
        r#""resource.exclusions" cannot be read"#,
        r#""resource.inclusions" cannot be read"#,
        r#""resource.respectRBAC" cannot be read"#,
        r#""resource.compareoptions" cannot be read"#,
        r#""resource.customizations" cannot be read"#,
        r#""server.log.level" cannot be read, which stops the component from starting. Write debug"#,
        r#"max.tar.size" cannot be read"#,
        "global.logging.format cannot be read",
        "REDIS_COMPRESSION in global.env cannot be read",
        "--loglevel in controller.extraArgs cannot be read",
        "--status-processors in controller.extraArgs cannot be read",
        "--redis in controller.extraArgs has a space",
        "--app-resync in controller.extraArgs has no value",
        "controller.podLabels must be a map, not a list",
        "controller.resources.limits.memory cannot be read",
        "defaultMode 644 in repoServer.volumes cannot be read",
        "0644 is 420",
    ]);
    Ok(())
}

#[test]
fn every_spelling_that_is_read_as_meant_passes() -> Result<()> {
    with_each_tool(|call| {
        call.plan_values(
            r##"configs = {
              cm = {
                "exec.enabled" = "true"
                "statusbadge.enabled" = "False"
                "admin.enabled" = 0
                "helm.enable" = true
                "timeout.reconciliation" = 0
                "timeout.hard.reconciliation" = "1d"
                "timeout.reconciliation.jitter" = local.later
                "accounts.ann-lee" = " apiKey,login "
                "accounts.ann-lee.enabled" = "False"
                "kustomize.path.v5.4.3" = "/tools/kustomize"
                "resource.exclusions" = "\uFEFF# Noise\r\n---\r\n  - apigroups: [cilium.io]\r\n    kinds: ['*']\r\n---\r\n"
                "resource.inclusions" = "# None yet\n"
                "resource.customizations.ignoreDifferences.apps_Deployment" = { jsonPointers = ["/spec/replicas"] }
                "resource.customizations.knownTypeFields.example.test_Thing" = [{ field = "spec", type = local.later }]
                "resource.customizations" = "'*.example.test/*':\n  health.lua: |\n    return {}\n"
                additionalUrls = ["https://cd.example.test"]
              }
              params = {
                "server.insecure" = "True"
                "server.log.level" = "WARN"
                "server.tls.minversion" = 1.2
                "application.namespaces" = "team-*, /^app-\\d{1,3}$/, ns[12]"
                "controller.k8s.client.burst" = 1000000
              }
            }
            server = {
              replicas = "2"
              ingress = { enabled = "true" }
              extraArgs = ["--insecure", "--enable-gzip=0", "--port", 8080, "--loglevel=$(LEVEL)", "--logformat", local.later]
              env = [{ name = "ARGOCD_SERVER_LOG_LEVEL", valueFrom = { configMapKeyRef = { name = "a", key = "b" } } }]
              resources = { limits = { cpu = 0.5, memory = "1e9" } }
              volumes = [{ name = "a", configMap = { defaultMode = 420 } }, { name = "b", csi = { volumeAttributes = { mode = "999" } } }]
            }"##,
        )?
        .passes();
        Ok(())
    })
}

#[test]
fn what_only_the_official_chart_garbles_is_refused_with_it() -> Result<()> {
    let call = Call::new("terraform")?;
    let values = r#"helm_values = [{ argo-cd = {
      configs = { cm = { "resource.exclusions" = [{ kinds = ["Lease"] }] } }
      server = { env = [{ name = "DEBUG", value = true }], extraArgs = ["--port", 8080] }
    } }]"#;
    call.plan(values)?.passes();
    call.plan(&format!("{values}\nbundled_chart = false"))?
        .refuses_all_of(&[
            "The official chart garbles a list or map",
            "server.env[0] holds a number or switch",
            "server.extraArgs[1] holds a number or switch",
        ]);
    call.plan(
        r#"bundled_chart = false
        helm_values = [{ argo-cd = {
          configs = { params = { "controller.k8s.client.burst" = 1000000 } }
          dex = { enabled = "no", podLabels = "a" }
        } }]"#,
    )?
    .warns(&[
        "garbles a large number",
        "dex.enabled must be true or false",
        "dex.podLabels must be a map",
    ]);
    Ok(())
}

#[test]
fn a_value_that_is_unknown_at_plan_is_checked_at_apply() -> Result<()> {
    let call = Call::new("terraform")?;
    call.plan_values(r#"configs = { params = { "server.log.level" = local.later } }"#)?
        .passes();
    call.apply()?
        .refuses(&[r#""server.log.level" cannot be read"#]);
    Ok(())
}

/// The plan must refuse exactly those settings that Argo CD's own validator cannot load.
#[test]
fn refusals_agree_with_argo_cds_validator() -> Result<()> {
    let customization = |rest| format!("resource.customizations.{rest}");
    let settings = [
        ("accounts.a.enabled".to_owned(), "no"),
        ("accounts.b.enabled".to_owned(), "F"),
        ("accounts.c.d.enabled".to_owned(), "no"),
        ("admin.enabled".to_owned(), "no"),
        ("resource.compareoptions".to_owned(), "- a"),
        (customization("useOpenLibs.Pod"), "yes"),
        (customization("helth.Pod"), "return {}"),
        (customization("helth"), "return {}"),
        (customization("health.a_b_C"), "return {}"),
        (customization("ignoreDifferences.A"), "jsonPointers: /spec"),
        (customization("ignoreDifferences.B"), "JSONPointers: [1]"),
        (customization("ignoreDifferences.C"), "jsonPointers: [{}]"),
        (customization("knownTypeFields.A"), "field: spec"),
        (customization("knownTypeFields.B"), "# None"),
    ];
    let (tools, call) = (Tools::install()?, Call::new("terraform")?);
    let file = tempfile::NamedTempFile::new()?;
    let (mut loaded, mut failed) = (json!({}), json!({}));
    for (key, value) in settings {
        let map = json!({ "metadata": { "name": "argocd-cm" }, "data": { &key: value } });
        fs::write(&file, map.to_string())?;
        let mut validate = tools.command("argocd");
        validate.args(["admin", "settings", "validate", "--argocd-cm-path"]);
        let report = String::from_utf8(validate.arg(file.path()).output()?.stdout)?;
        assert!(report.contains("resource-overrides"), "{report}");
        if report.contains('❌') {
            failed[key] = value.into();
        } else {
            loaded[key] = value.into();
        }
    }

    let plan = |cm: &Value| call.plan_values(&format!("configs = {{ cm = {cm} }}"));
    plan(&loaded)?.warns(&["admin.enabled"]);
    let refused = failed.as_object().into_iter().flatten();
    let refused = Vec::from_iter(refused.map(|(key, _)| format!("\"{key}\"")));
    assert_eq!(refused.len(), 8, "{refused:?}");
    plan(&failed)?.refuses_all_of(&refused);
    Ok(())
}
