//! Every secret here holds the marker that `Call` looks for in all output.

use anyhow::Result;

use crate::call::with_each_tool;

#[test]
fn sensitive_values_pass_where_secrets_belong() -> Result<()> {
    with_each_tool(|call| {
        call.plan_values(
            r#"configs = {
              secret = sensitive({ githubSecret = "hush", extra = { token = "hush" } })
              repositories = sensitive({ apps = { url = "https://git.example.test", password = "hush" } })
              clusterCredentials = { edge = { server = "https://edge.example.test", config = sensitive({ bearerToken = "hush" }) } }
              cm = { "oidc.config" = "issuer: https://sso.example.test\nclientID: a\nclientSecret: ${sensitive("hush")}" }
            }
            notifications = { secret = { items = { token = sensitive("hush") } } }
            extraObjects = [
              { kind = "Secret", metadata = { name = "a" }, stringData = sensitive({ key = "hush" }) },
              sensitive({ kind = "Secret", metadata = { name = "b" }, stringData = { key = "hush" } }),
              { kind = "ConfigMap", metadata = { name = "c" } },
            ]"#,
        )?
        .passes();
        call.apply()?.passes();
        Ok(())
    })
}

#[test]
fn sensitive_values_elsewhere_are_refused_by_path() -> Result<()> {
    with_each_tool(|call| {
        call.plan_values(
            r#"server = {
              env = [{ name = "A", value = local.untyped }, { name = "B", value = sensitive("hush") }]
              extraArgs = sensitive(["hush"])
              podLabels = sensitive({ b = "hush" })
            }
            global = { domain = sensitive(local.later) }
            extraObjects = [{ kind = "ConfigMap", data = { a = sensitive("hush") } }]
            configs = {
              rbac = { "policy.csv" = sensitive("g, hush") }
              cm = { "oidc.config" = sensitive("clientID: hush") }
            }"#,
        )?
        .refuses(&[
            "server.env[1] is sensitive",
            "server.extraArgs is sensitive",
            "server.podLabels.b is sensitive",
            "global.domain is sensitive",
            "extraObjects[0] is sensitive",
            r#"configs.rbac."policy.csv" is sensitive"#,
            r#"configs.cm."oidc.config" is sensitive"#,
            "wrap it in nonsensitive()",
        ]);
        Ok(())
    })
}

#[test]
fn bad_secrets_are_named_but_not_shown() -> Result<()> {
    with_each_tool(|call| {
        call.plan_values(
            r#"configs = {
              secret = {
                argocdServerAdminPassword = "hush"
                argocdServerAdminPasswordMtime = "hush"
                extra = { "server.secretkey" = "hush", "accounts.ci.tokens" = "hush", "a b" = "hush", nested = { a = "hush" } }
              }
              cm = { "oidc.config" = "clientSecret: [hush", "dex.config" = "connectors: [{config: {bindPW: 0123}}]" }
              clusterCredentials = { edge = { config = { bearerToken = "hush" } } }
            }
            server = { certificateSecret = { enabled = true, key = "hush" } }
            config = { repositories = { apps = { password = "hush" } } }
            redis-ha = { redisPassword = "hush" }
            extraObjects = [
              "kind: Secret\nmetadata:\n  name: {{ .Release.Name }}-a\nstringData: {a: hush}",
              { kind = "List", items = [{ kind = "Secret", stringData = { a = "hush" } }] },
              { kind = "Secret", metadata = { name = "a", namespace = "other" }, data = { a = "hush!" } },
              { kind = "Secret", metadata = { name = "a" }, stringData = { a = "{{ hush }}", b = ["hush"] } },
              { kind = "Secret", metadata = { name = "argocd-secret" }, stringData = { a = "{{ hush }}" } },
            ]"#,
        )?
        .refuses(&[
            "argocdServerAdminPassword is not a bcrypt hash",
            "must be an RFC 3339 time",
            "the input server_secretkey",
            "Use the input extra_accounts",
            r#"configs.secret.extra."a b": a Secret's keys"#,
            "configs.secret.extra.nested must be text",
            r#""oidc.config" must be YAML text"#,
            "does not read connectors.0.bindPW as text",
            "configs.clusterCredentials.edge has no server",
            "needs server.certificateSecret.crt",
            "config.repositories.apps.password looks like a secret",
            "redis-ha.redisPassword would be readable",
            "extraObjects[0] holds a Secret as text",
            "extraObjects[1] holds a Secret as text or inside a List",
            "extraObjects[2] is a Secret for another namespace",
            "extraObjects[2] is a Secret whose data is not base64",
            "extraObjects[3] is a Secret whose stringData holds more than text",
            "extraObjects[2] and extraObjects[3] would both be the Secret a",
            "extraObjects[4] is a Secret with a Helm template",
            "the Secret argocd-secret belongs to the module",
        ]);
        Ok(())
    })
}

#[test]
fn bad_repositories_are_named_by_key() -> Result<()> {
    with_each_tool(|call| {
        call.plan(
            r#"repositories = {
              "My Apps" = { password = "hush", userName = local.later, token = "hush" }
              charts = { url = "https://hush example", type = "hush", enableOCI = "hush", sshPrivateKey = "hush" }
            }
            repository_credentials = { org = { url = " ", githubAppID = "hush" } }
            helm_values = [{ argo-cd = { configs = { repositories = { flat = "hush" } } } }]"#,
        )?
        .refuses(&[
            r#"repository "My Apps" has no url"#,
            r#"no field "userName". Write username"#,
            r#"no field "token". The fields are"#,
            r#"repository "charts": url must be an address"#,
            "type must be git, helm or oci",
            "enableOCI must be true or false",
            "sshPrivateKey must be the text of a PEM file",
            r#"credential template "org": githubAppID must be a whole number"#,
            r#"credential template "org": url must be"#,
            r#"repository "flat" must be a map"#,
        ]);
        Ok(())
    })
}
