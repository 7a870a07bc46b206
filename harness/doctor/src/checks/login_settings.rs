//! Causes of a login loop that show in the settings.

use k8s_openapi::api::networking::v1::HTTPIngressPath;
use reqwest::Url;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::prelude::*;

pub(super) const CHECKS: &[Check] = &[
    Check::error("oidc-invalid", |seen| {
        combine([malformed(&seen.objects), root_authority(&seen.objects)])
    })
    .expects("Argo CD can use oidc.config")
    .remedy("Correct oidc.config, which is the module's input oidc."),
    Check::error("dex-beside-oidc", |seen| {
        let evidence = "argocd-cm has both, so users log in at the issuer and their sessions are checked with Dex";
        faults(seen.objects.has_two_providers()?.then(|| evidence.into()))
    })
    .expects("only one of oidc.config and dex.config is set")
    .remedy("Remove the input oidc, or dex.config under configs.cm in helm_values, and apply. Then restart the server."),
    Check::error("oidc-audience", audience)
        .expects("ID tokens for Argo CD's client are accepted")
        .remedy("Add it to allowedAudiences in the input oidc, and apply. That list replaces the default one."),
    Check::error("url-unlisted", unlisted)
        .expects("each address of the server is in url or additionalUrls")
        .remedy("Add the address to url or additionalUrls under configs.cm in helm_values, and apply. Add its callback at the issuer."),
    Check::error("cookie-over-http", secure_cookie)
        .expects("no Secure cookie is set on an http address")
        .remedy("Use https for every address. For plain http throughout, also set server.insecure."),
];

fn malformed(objects: &Objects) -> Faults {
    const RESULT: &str = "so Argo CD offers no single sign-on";
    let oidc = objects.oidc()?;
    if !oidc.is_object() {
        let is_set = !objects.setting(SETTINGS, "oidc.config")?.trim().is_empty();
        return faults(is_set.then(|| format!("oidc.config is not a YAML map, {RESULT}")));
    }
    let absent = (["issuer", "clientID"].into_iter())
        .filter(|key| oidc[key].is_null() || oidc[key] == "")
        .map(|key| format!("oidc.config has no {key}"));
    let mistyped = (["requestedScopes", "allowedAudiences"].into_iter())
        .filter(|key| !oidc[key].is_null() && !oidc[key].is_array())
        .map(|key| format!("{key} of oidc.config is not a list, {RESULT}"));
    faults(absent.chain(mistyped))
}

fn root_authority(objects: &Objects) -> Faults {
    let text = objects.expand(&objects.oidc()?["rootCA"])?;
    let is_pem = (text.lines()).any(|line| line.trim_end() == "-----BEGIN CERTIFICATE-----")
        && CertificateDer::pem_slice_iter(text.as_bytes()).any(|one| one.is_ok());
    let evidence = "rootCA of oidc.config holds no PEM certificate, so the system's roots are used";
    faults((!text.is_empty() && !text.starts_with('$') && !is_pem).then(|| evidence.into()))
}

fn audience(Seen { objects, .. }: &Seen) -> Faults {
    let oidc = objects.oidc()?;
    let allowed = oidc["allowedAudiences"].as_array().into_iter().flatten();
    let allowed = Known::<Vec<_>>::from_iter(allowed.map(|one| objects.expand(one)))?;
    combine(["clientID", "cliClientID"].map(|key| {
        let client = objects.expand(&oidc[key])?;
        let is_refused = !allowed.is_empty() && !client.is_empty() && !allowed.contains(&client);
        let written = &oidc[key];
        let evidence = format!("allowedAudiences of oidc.config lacks the {key}, {written}");
        faults(is_refused.then_some(evidence))
    }))
}

/// The server's addresses, with `url` first.
fn addresses(objects: &Objects) -> Known<Vec<Url>> {
    let more = yaml_serde::from_str::<Vec<String>>(objects.setting(SETTINGS, "additionalUrls")?);
    let all = [objects.setting(SETTINGS, "url")?.into()].into_iter();
    // Argo CD also ignores a list that it cannot parse.
    let all = all.chain(more.unwrap_or_default());
    Ok(all.filter_map(|it: String| it.parse().ok()).collect())
}

fn unlisted(Seen { objects, .. }: &Seen) -> Faults {
    if objects.sso()?.is_none() {
        return Ok(Vec::new());
    }
    if Url::parse(objects.setting(SETTINGS, "url")?).is_err() {
        return faults(["argocd-cm has no valid url, which single sign-on needs".into()]);
    }
    let addresses = addresses(objects)?;
    let server = objects.component("server")?.map(Object::name);
    // No browser uses the routes for gRPC and for webhooks.
    let serves_pages = |route: &HTTPIngressPath| {
        (route.backend.service.iter()).any(|service| Some(&*service.name) == server)
            && !route.path.iter().any(|path| path.contains("/api"))
    };
    let mut evidence = Vec::new();
    for ingress in objects.ingresses.as_ref()? {
        for rule in ingress.spec.iter().flat_map(|spec| &spec.rules).flatten() {
            let (name, host) = (ingress.name(), rule.host.as_deref().unwrap_or_default());
            let is_for_browsers = !name.contains("grpc")
                && rule.http.iter().flat_map(|it| &it.paths).any(serves_pages);
            let is_listed = addresses.iter().any(|it| it.host_str() == Some(host));
            if is_for_browsers && !is_listed && !host.is_empty() && !host.starts_with('*') {
                evidence.push(format!(
                    "Ingress {name} serves {host}, where a login gets Invalid redirect URL"
                ));
            }
        }
    }
    faults(evidence)
}

fn secure_cookie(Seen { objects, .. }: &Seen) -> Faults {
    let addresses = addresses(objects)?;
    let Some(plain) = addresses.iter().find(|address| address.scheme() == "http") else {
        return Ok(Vec::new());
    };
    let insecure = objects.server_option("--insecure", "ARGOCD_SERVER_INSECURE");
    let why = if objects.sso()?.is_some() && addresses[0].scheme() == "https" {
        "url is https"
    } else if !insecure?.eq_ignore_ascii_case("true") {
        "the server runs without server.insecure"
    } else {
        return Ok(Vec::new());
    };
    let evidence = format!("{why}, so its cookies are Secure, and browsers drop them at {plain}");
    faults([evidence])
}
