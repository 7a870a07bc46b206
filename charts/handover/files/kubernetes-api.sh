#!/usr/bin/env bash
# A Kubernetes client for the Argo CD image, which has no kubectl and no curl.

readonly account=/var/run/secrets/kubernetes.io/serviceaccount
# What api returns for the status 404. Any other failure is 1.
readonly not_found=44

# The official image has openssl only because its CA certificates depend on it.
if ! command -v openssl >/dev/null; then
  echo "This image has no openssl, which argocd-stack needs to reach Kubernetes. Use an Argo CD image that has it." >&2
  exit 1
fi

# api METHOD PATH [BODY [PATCH_TYPE]]: prints the response's body, and fails unless its status is 2xx.
api() {
  local -r method=$1 path=$2 body=${3:-} patch_type=${4:-merge}
  local LC_ALL=C host=$KUBERNETES_SERVICE_HOST response
  local content_type=json
  if [[ $method == PATCH ]]; then content_type=$patch_type-patch+json; fi
  if [[ $patch_type == apply ]]; then content_type=apply-patch+yaml; fi
  local identity=(-verify_hostname "$host")
  if [[ $host =~ ^[0-9.]+$|: ]]; then identity=(-verify_ip "$host"); fi
  if [[ $host == *:* ]]; then host="[$host]"; fi

  # HTTP/1.0 gets an unchunked answer and a closed connection. The token goes through a pipe only.
  # With -partial_chain the cluster's CA is trusted even where it is an intermediate one.
  response=$(
    {
      printf '%s\r\n' "$method $path HTTP/1.0" "Host: $host" "Authorization: Bearer $(<"$account/token")" \
        "Content-Type: application/$content_type" "Content-Length: ${#body}" ""
      printf '%s' "$body"
    } | timeout 20 openssl s_client -quiet -verify_return_error -partial_chain "${identity[@]}" \
      -CAfile "$account/ca.crt" -connect "$host:$KUBERNETES_SERVICE_PORT" 2>/tmp/tls.log
  ) || true

  if [[ ${response:9:1} != 2 ]]; then
    local -r reason=${response:-$(</tmp/tls.log)}
    echo "$method $path: ${reason#*$'\r\n\r\n'}" >&2
    if [[ ${response:9:3} == 404 ]]; then return "$not_found"; fi
    return 1
  fi
  printf '%s' "${response#*$'\r\n\r\n'}"
}
