variables {
  defaults = [{ configs = { cm = { "accounts.pipeline" = "apiKey" }, rbac = { "policy.pipeline.csv" = "g, pipeline, role:admin" } } }]
}

run "values_are_tidied_as_pasted" {
  command = plan
  variables {
    repositories = {
      https = { url = " https://git.example.test/a.git\n", username = "\ufeffci", password = " p\\\"w\r\n", insecure = "True", proxy = null, project = "" }
      ssh   = { url = "git@git.example.test:a.git", sshPrivateKey = "  -----BEGIN OPENSSH PRIVATE KEY-----\r\n  AAAA\r\n  -----END OPENSSH PRIVATE KEY-----" }
      app   = { url = "https://git.example.test/b", githubAppID = 12345678901, githubAppPrivateKey = "-----BEGIN RSA PRIVATE KEY-----\\nBBBB\\n-----END RSA PRIVATE KEY-----\\n" }
      helm  = { url = "oci://registry.example.test/charts", enableOCI = true }
      web   = { url = "https://registry.example.test/charts", type = "helm", enableOCI = true }
      bare  = { url = "oci://registry.example.test/charts", type = "Helm" }
      oci   = { url = "oci://registry.example.test/app", type = "oci" }
      gone  = { url = "https://git.example.test/gone" }
    }
    helm_values = [{ argo-cd = { configs = { repositories = { gone = null, oci = { depth = 1, insecure = false } } } } }]
  }
  # The password has a line end, and the keys are too short.
  expect_failures = [check.credentials_are_whole]

  assert {
    condition = jsonencode({ for name, secret in output.secrets : trimprefix(name, "argocd-repo-") => secret.data }) == jsonencode({
      https = { url = "https://git.example.test/a.git", username = "ci", password = " p\\\"w\r\n", insecure = "true" }
      ssh   = { url = "git@git.example.test:a.git", sshPrivateKey = "-----BEGIN OPENSSH PRIVATE KEY-----\nAAAA\n-----END OPENSSH PRIVATE KEY-----\n" }
      app   = { url = "https://git.example.test/b", githubAppID = "12345678901", githubAppPrivateKey = "-----BEGIN RSA PRIVATE KEY-----\nBBBB\n-----END RSA PRIVATE KEY-----\n" }
      helm  = { url = "registry.example.test/charts", enableOCI = "true", type = "helm" }
      web   = { url = "registry.example.test/charts", enableOCI = "true", type = "helm" }
      bare  = { url = "registry.example.test/charts", enableOCI = "true", type = "helm" }
      oci   = { url = "oci://registry.example.test/app", type = "oci", depth = "1", insecure = "false" }
    })
    error_message = "Keys, addresses and flags are tidied; passwords are not."
  }
}

run "any_key_gives_a_valid_name_of_its_own" {
  command = plan
  variables {
    repositories = {
      for key in [
        "my-repo", "My-Repo", "my_repo", "my repo", "org/my.repo", "a.b", "a..b", "end-", "日本", "", "creds-org", "server-tls",
        "%{for i in [1, 2, 3, 4, 5, 6, 7, 8, 9]}a-very-long-repository-key-%{endfor}1",
        "%{for i in [1, 2, 3, 4, 5, 6, 7, 8, 9]}a-very-long-repository-key-%{endfor}2",
      ] :
      key => { url = "https://git.example.test/a.git" }
    }
    repository_credentials = { org = { url = "https://git.example.test" } }
  }

  assert {
    condition = length(output.secrets) == 15 && alltrue([
      for name in keys(output.secrets) : length(name) <= 253 && can(regex("^argocd-repo(-+[a-z0-9]+|\\.[a-z0-9]+)+$", name))
    ])
    error_message = "Every key needs a valid name of its own."
  }
  assert {
    condition = alltrue([
      can(output.secrets["argocd-repo-my-repo"]),
      can(output.secrets["argocd-repo-a.b"]),
      !can(output.secrets["argocd-repo-server-tls"]),
      output.secrets["argocd-repo-creds-org"].data.url == "https://git.example.test",
    ])
    error_message = "A valid key is kept, unless its name is another Secret's."
  }
}
