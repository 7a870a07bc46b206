# Checks the fields of Argo CD's oidc.config, whether they come from the input oidc or from helm_values. Argo CD
# would only log most of these faults, and then run without SSO.

locals {
  config = merge({ issuer = null, clientID = null, clientSecret = null, rootCA = null }, var.config)

  fields = {
    allowedAudiences                        = "a list"
    azure                                   = "an object"
    cliClientID                             = "text"
    clientID                                = "text"
    clientSecret                            = "text"
    domainHint                              = "text"
    enablePKCEAuthentication                = "true or false"
    enableUserInfoGroups                    = "true or false"
    issuer                                  = "text"
    logoutURL                               = "text"
    name                                    = "text"
    refreshTokenThreshold                   = "text"
    requestedIDTokenClaims                  = "an object"
    requestedScopes                         = "a list"
    rootCA                                  = "text"
    skipAudienceCheckWhenTokenHasNoAudience = "true or false"
    userInfoBaseURL                         = "text"
    userInfoCacheExpiration                 = "text"
    userInfoPath                            = "text"
  }
  unknown_keys = setsubtract(keys(var.config), keys(local.fields))

  faults = {
    "issuer must be the issuer's URL, such as \"https://sso.example.com/realms/main\"."                 = !can(length([regex("^(https?://[^/\\s]\\S*|\\$\\S+)$", local.config.issuer)]))
    "issuer must end before /.well-known/openid-configuration, which Argo CD appends."                  = !can(length([[0][try(strcontains(local.config.issuer, "/.well-known/"), false) ? 1 : 0]]))
    "clientID must be the client's id at the issuer."                                                   = !can(length([regex("\\S", local.config.clientID)]))
    "rootCA must be PEM text with real line breaks and no indentation, such as file(\"ca.pem\")."       = !can(length([regex("(?m)\\A\\z|\\A\\$|^\ufeff?-----BEGIN CERTIFICATE-----\\r?$", local.root_ca)]))
    "rootCA holds a private key, which would land in a ConfigMap. Give only the issuer's certificates." = !can(length([[0][strcontains(local.root_ca, "PRIVATE KEY") ? 1 : 0]]))
    "clientSecret starts with a byte order mark. Save its file as UTF-8 without one."                   = !can(length([[0][can(regex("^\ufeff", local.config.clientSecret)) ? 1 : 0]]))
  }
  root_ca = [local.config.rootCA, ""][can(length([trimspace(local.config.rootCA)])) ? 0 : 1]

  problems = concat(
    [for message, found in local.faults : message if found],
    [
      for key in local.unknown_keys :
      # A line of YAML that lacks its colon makes the secret a part of the key.
      "${regex("^[\\w.-]*", key)} would land in a ConfigMap. The client's secret goes under clientSecret." if can(regex("(?i)secret|password", key))
    ],
    [
      for key, value in var.config : "${key} must be ${local.fields[key]}." if !try({
        "text"          = can(length([tostring(value)]))
        "true or false" = can(length([tobool(value)]))
        "a list"        = can(length([join(",", value)]))
        "an object"     = can(length([keys(value)]))
      }[local.fields[key]], true)
    ],
  )
}
