#!/usr/bin/env bash
# A Kubernetes client for the Argo CD image, which has no kubectl and no curl.

readonly account=/var/run/secrets/kubernetes.io/serviceaccount

# api METHOD PATH [BODY [PATCH_TYPE]]: prints the response's body, and fails unless its status is 2xx.
api() {
  local -r method=$1 path=$2 body=${3:-} patch_type=${4:-merge}
  local LC_ALL=C host=$KUBERNETES_SERVICE_HOST response
  [[ $host == *:* ]] && host="[$host]"

  # HTTP/1.0 gets an unchunked answer and a closed connection. The token goes through a pipe only.
  response=$(
    {
      printf '%s\r\n' "$method $path HTTP/1.0" "Host: $host" "Authorization: Bearer $(<"$account/token")" \
        "Content-Type: application/$patch_type-patch+json" "Content-Length: ${#body}" ""
      printf '%s' "$body"
    } | timeout 20 openssl s_client -quiet -verify_return_error -CAfile "$account/ca.crt" \
      -connect "$host:$KUBERNETES_SERVICE_PORT" 2>/tmp/tls.log
  ) || true

  if [[ ${response:9:1} != 2 ]]; then
    local -r reason=${response:-$(</tmp/tls.log)}
    echo "$method $path: ${reason#*$'\r\n\r\n'}" >&2
    return 1
  fi
  printf '%s' "${response#*$'\r\n\r\n'}"
}
