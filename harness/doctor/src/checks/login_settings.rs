//! Causes of a login loop that show in the settings.

use reqwest::Url;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use crate::check::{Check, Faults, Needs, faults};
use crate::json::{Json, parse_yaml};
use crate::report::Severity;
use crate::seen::{Seen, Sight};

pub(super) const CHECKS: &[Check] = &[
    Check {
        id: "oidc-invalid",
        expects: "Argo CD can use oidc.config",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: invalid,
        remedy: "Correct oidc.config, which is the module's input oidc.",
    },
    Check {
        id: "dex-beside-oidc",
        expects: "only one of oidc.config and dex.config is set",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: |seen| {
            let both = seen.oidc()?.is_object() && !seen.setting("dex.config")?.is_empty();
            faults(both.then(|| "argocd-cm has both, so users log in at the issuer and their sessions are checked with Dex".into()))
        },
        remedy: "Remove one of them, and restart the server.",
    },
    Check {
        id: "oidc-audience",
        expects: "ID tokens for Argo CD's client are accepted",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: audience,
        remedy: "Add it to allowedAudiences, which replaces the default list.",
    },
    Check {
        id: "url-unlisted",
        expects: "each address of the server is in url or additionalUrls",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: unlisted,
        remedy: "Add the address to url or additionalUrls in argocd-cm, and its callback at the issuer.",
    },
    Check {
        id: "cookie-over-http",
        expects: "no Secure cookie is set on an http address",
        severity: Severity::Error,
        needs: Needs::Install,
        probe: secure_cookie,
        remedy: "Use https for every address. For plain http throughout, also set server.insecure.",
    },
];

fn invalid(seen: &Seen) -> Faults {
    if seen.setting("oidc.config")?.trim().is_empty() {
        return Ok(Vec::new());
    }
    let oidc = seen.oidc()?;
    if !oidc.is_object() {
        return faults([
            "oidc.config is not a YAML map, so Argo CD offers no single sign-on".into(),
        ]);
    }
    let absent = ["issuer", "clientID"]
        .into_iter()
        .filter(|key| oidc[key].is_null() || oidc[key] == "");
    let mut found: Vec<String> = absent
        .map(|key| format!("oidc.config has no {key}"))
        .collect();
    for key in ["requestedScopes", "allowedAudiences"] {
        if !oidc[key].is_null() && !oidc[key].is_array() {
            found.push(format!(
                "{key} of oidc.config is not a list, so Argo CD offers no single sign-on"
            ));
        }
    }
    let authority = seen.expand(oidc["rootCA"].text())?;
    let starts_a_line = authority
        .lines()
        .any(|line| line.trim_end() == "-----BEGIN CERTIFICATE-----");
    let is_pem = starts_a_line
        && CertificateDer::pem_slice_iter(authority.as_bytes()).any(|one| one.is_ok());
    if !authority.is_empty() && !authority.starts_with('$') && !is_pem {
        found.push(
            "rootCA of oidc.config holds no PEM certificate, so the system's roots are used".into(),
        );
    }
    faults(found)
}

fn audience(seen: &Seen) -> Faults {
    let oidc = seen.oidc()?;
    let allowed = oidc["allowedAudiences"]
        .items()
        .iter()
        .map(|one| seen.expand(one.text()));
    let allowed = allowed.collect::<Sight<Vec<String>>>()?;
    let mut found = Vec::new();
    for key in ["clientID", "cliClientID"] {
        let client = seen.expand(oidc[key].text())?;
        if !allowed.is_empty() && !client.is_empty() && !allowed.contains(&client) {
            found.push(format!(
                "allowedAudiences of oidc.config lacks the {key}, {}",
                oidc[key]
            ));
        }
    }
    faults(found)
}

/// `url` first.
fn addresses(seen: &Seen) -> Sight<Vec<Url>> {
    let additional = parse_yaml(seen.setting("additionalUrls")?);
    let all = [seen.setting("url")?]
        .into_iter()
        .chain(additional.items().iter().map(Json::text));
    Ok(all.filter_map(|address| Url::parse(address).ok()).collect())
}

fn unlisted(seen: &Seen) -> Faults {
    if seen.sso()?.is_none() {
        return Ok(Vec::new());
    }
    if Url::parse(seen.setting("url")?).is_err() {
        return faults(["argocd-cm has no valid url, which single sign-on needs".into()]);
    }
    let addresses = addresses(seen)?;
    let server = seen.component("server")?.map_or("", Json::name);
    let mut found = Vec::new();
    // No browser comes by the way of gRPC or of webhooks.
    for ingress in seen
        .ingresses
        .as_ref()?
        .iter()
        .filter(|one| !one.name().contains("grpc"))
    {
        for rule in ingress["spec"]["rules"].items() {
            let serves_pages = rule["http"]["paths"].items().iter().any(|path| {
                path["backend"]["service"]["name"] == server
                    && !path["path"].text().contains("/api")
            });
            let host = rule["host"].text();
            let is_listed = addresses
                .iter()
                .any(|address| address.host_str() == Some(host));
            if serves_pages && !is_listed && !host.is_empty() && !host.starts_with('*') {
                found.push(format!(
                    "Ingress {} serves {host}, where a login gets Invalid redirect URL",
                    ingress.name()
                ));
            }
        }
    }
    faults(found)
}

fn secure_cookie(seen: &Seen) -> Faults {
    let addresses = addresses(seen)?;
    let Some(plain) = addresses.iter().find(|address| address.scheme() == "http") else {
        return Ok(Vec::new());
    };
    let why = if seen.sso()?.is_some() && addresses[0].scheme() == "https" {
        "url is https"
    } else if !seen
        .server_option("--insecure", "ARGOCD_SERVER_INSECURE")?
        .eq_ignore_ascii_case("true")
    {
        "the server runs without server.insecure"
    } else {
        return Ok(Vec::new());
    };
    faults([format!(
        "{why}, so its cookies are Secure, and browsers drop them at {plain}"
    )])
}
