//! Every package of conda-forge that the lab uses, for linux-64.

use super::conda::Package;
use crate::error::{Error, Result};

pub(crate) const AGE: Package = Package {
    file: "age-1.3.1-hfc2019e_1.conda",
    sha256: "08a4c0253f8a5059fb501092eaf370378d881a885134876d7324774fa5cfbbec",
};
/// The lab runs [`argocd_version`]. The tests of adoption and upgrades start from the others.
const ARGOCD: &[Package] = &[
    Package {
        file: "argocd-cli-2.12.3-ha770c72_0.conda",
        sha256: "b9584e72a04e4d0f5cffb9617f63d29621f16da1e85e269e94ff222bf65ade5d",
    },
    Package {
        file: "argocd-cli-3.3.6-ha770c72_0.conda",
        sha256: "9f3b5cceffe7c93aeaccf1b58935cca8aa1b3b305e04fc226a322f875635e32b",
    },
    Package {
        file: "argocd-cli-3.4.3-ha770c72_0.conda",
        sha256: "168a21319ac98dd1275f133484d08936e771acf57e2de4f2eea80fae611d4fe4",
    },
];
pub(crate) const COREDNS: Package = Package {
    file: "coredns-1.8.4-ha8f183a_0.tar.bz2",
    sha256: "c08a38880c25d4e5ac2be81f308530d3be55a25b7ee6cbeea67552a449273c7e",
};
pub(crate) const GITEA: Package = Package {
    file: "gitea-1.25.5-h6950dcc_0.conda",
    sha256: "cc3c56f4561c7ca362adb860708c3b686ff3ecaa31d70242cd59a77dd6c820ec",
};
pub(crate) const HELM: Package = Package {
    file: "kubernetes-helm-3.19.0-h519d9b9_0.conda",
    sha256: "fe3c66055645592d83f85603ad03392cb1df5fa205786f6b3dd5e8548009a899",
};
pub(crate) const HELM_4: Package = Package {
    file: "kubernetes-helm-4.2.0-h519d9b9_0.conda",
    sha256: "3ffe57d53a8e727ac8c896efad0c2cd334bda2aa9d79332a0b63beccbbff693b",
};
pub(crate) const HELMFILE: Package = Package {
    file: "helmfile-1.5.2-hfc2019e_0.conda",
    sha256: "4af62a6f581b3c221948ad513ac23d125853b5c64799b98239596853d49493ea",
};
pub(crate) const KIND: Package = Package {
    file: "kubernetes-kind-0.31.0-ha770c72_0.conda",
    sha256: "141b8dc353e84caa5e2d5bcf7ab82f72b984c0f2cd71cb7ba153376843b9a914",
};
pub(crate) const KUBERNETES_CLIENT: Package = Package {
    file: "kubernetes-client-1.34.3-h6950dcc_0.conda",
    sha256: "1d64241b9bc5bd6513094543b98e19ce80918b9df392cee6e001aebaafadcc8e",
};
pub(crate) const KUBERNETES_NODE: Package = Package {
    file: "kubernetes-node-1.34.3-h6950dcc_0.conda",
    sha256: "d1f62e267993e810823d9feecd9937b0295115d285a703e345630a9df4131c16",
};
pub(crate) const KUBERNETES_SERVER: Package = Package {
    file: "kubernetes-server-1.34.3-h6950dcc_0.conda",
    sha256: "631a0431adb3dde7c9599b4dc0f8b8b2c53d2c7bb3b1dc558f66adef0024c907",
};
pub(crate) const KUSTOMIZE: Package = Package {
    file: "kustomize-5.8.1-ha8f183a_0.conda",
    sha256: "be2209a7226f840c39efa6a794706dbabcea5638fa4c31c658b513a95d3c8856",
};
pub(crate) const OPENTOFU: Package = Package {
    file: "opentofu-1.11.5-ha770c72_0.conda",
    sha256: "e960bb0f76a530a78c50a36f9e4cbfc69c64dcf2162382a1d250afa7f8dca27b",
};
pub(crate) const OPENTOFU_1_9: Package = Package {
    file: "opentofu-1.9.1-ha770c72_0.conda",
    sha256: "592abe373187dba6c151423dfaad5beea910fa319398fb62a296ae8cab880e0c",
};
pub(crate) const SHELLCHECK: Package = Package {
    file: "shellcheck-0.11.0-ha770c72_1.conda",
    sha256: "09335c4ce927c3c47ffbe4f13c18b21cc0bf7b661dba8f7caba699f9e9f26bf3",
};
pub(crate) const SOPS: Package = Package {
    file: "go-sops-3.13.1-hfc2019e_1.conda",
    sha256: "598feb84ead805c0e51c23eda80f109448a697752a54e98972ed2d0200d3e2a9",
};
pub(crate) const TERRAFORM: Package = Package {
    file: "terraform-1.15.5-h76a2195_0.conda",
    sha256: "d44ba975db5801a2e841c0aebfc1d6743c7010450ab38d196a259102e9cb7c1e",
};
pub(crate) const TERRAFORM_1_9: Package = Package {
    file: "terraform-1.9.1-ha8f183a_0.conda",
    sha256: "4b2d5d67c7dfa3a5f96124a95cf12cd105fec888fc022925589cbf70b25b8f86",
};
pub(crate) const TERRAGRUNT: Package = Package {
    file: "terragrunt-1.0.6-ha8f183a_0.conda",
    sha256: "bed28a0fdffa2fe633ca62e6219b281c96d24d0df6c4187a02bb34e8ed5318e3",
};
pub(crate) const TFLINT: Package = Package {
    file: "tflint-0.62.1-hfc2019e_0.conda",
    sha256: "c1dbd6945e6025bfc939ba4cfc9e211d51a9dcce5f69597169b7812b63aa2d6e",
};
pub(crate) const TRAEFIK: Package = Package {
    file: "traefik-3.7.1-h1266ff2_0.conda",
    sha256: "3b807f754028a8c3df7e3f3abc88c441b33dc6d85601ec14faaca91b106a448a",
};
pub(crate) const TRIVY: Package = Package {
    file: "trivy-0.70.0-hfc2019e_0.conda",
    sha256: "acf961f1989a99cb4e07d57210b49812160836ba43fb3f89be629f6723ffdb1e",
};

pub(crate) const PROVIDERS: [Package; 4] = [
    Package {
        file: "terraform-provider-helm-3.1.2-h520bb56_0.conda",
        sha256: "281e3fe187549cb775ac5f739e835f836f8d95a785de1a55eb3e6a0ee69a9a0f",
    },
    Package {
        file: "terraform-provider-kubernetes-3.1.0-h520bb56_0.conda",
        sha256: "5e1b98053e45a7c97ac5dbde1236309f6c07d01ecdae23a714491f76f4269b93",
    },
    Package {
        file: "terraform-provider-random-3.9.0-h520bb56_0.conda",
        sha256: "d502e018529db6294116ccee3cbae32208364ff47daaa02008ec9b773bfb255b",
    },
    Package {
        file: "terraform-provider-time-0.14.0-h520bb56_0.conda",
        sha256: "a324f26fc3e628c80bf9e976365e27c54da5690a858747f7d74847387d482a39",
    },
];

/// A program's name on the lab's `PATH`, its package, and its path in that package.
pub(super) type Program = (&'static str, Package, &'static str);

pub(super) fn always() -> Result<[Program; 6]> {
    Ok([
        ("argocd", argocd(argocd_version())?, "bin/argocd"),
        ("helm", HELM, "bin/helm"),
        ("kind", KIND, "bin/kind"),
        ("kubectl", KUBERNETES_CLIENT, "bin/kubectl"),
        ("terraform", TERRAFORM, "bin/terraform"),
        ("tofu", OPENTOFU, "bin/tofu"),
    ])
}

pub(super) const ON_DEMAND: [Program; 13] = [
    ("age-keygen", AGE, "bin/age-keygen"),
    ("gitea", GITEA, "bin/gitea"),
    ("helm-4", HELM_4, "bin/helm"),
    ("helmfile", HELMFILE, "bin/helmfile"),
    ("kustomize", KUSTOMIZE, "bin/kustomize"),
    ("shellcheck", SHELLCHECK, "bin/shellcheck"),
    ("sops", SOPS, "bin/sops"),
    ("terraform-1.9", TERRAFORM_1_9, "bin/terraform"),
    ("terragrunt", TERRAGRUNT, "bin/terragrunt"),
    ("tflint", TFLINT, "bin/tflint"),
    ("tofu-1.9", OPENTOFU_1_9, "bin/tofu"),
    ("traefik", TRAEFIK, "bin/traefik"),
    ("trivy", TRIVY, "bin/trivy"),
];

/// The version of Argo CD that the lab runs, with its `v`. It is the newest that conda-forge has,
/// and may be older than the modules' default, so the lab passes it as their `argocd_version`.
pub fn argocd_version() -> &'static str {
    "v3.4.3"
}

/// The package of a version such as `v3.3.6`.
pub(crate) fn argocd(version: &str) -> Result<Package> {
    let start = format!("argocd-cli-{}-", version.trim_start_matches('v'));
    let found = ARGOCD.iter().find(|pin| pin.file.starts_with(&start));
    found.copied().ok_or_else(|| {
        Error::unusable(
            format!("the lab has no checksum for Argo CD {version}"),
            "Add its argocd-cli package of conda-forge to ARGOCD in harness/lab/src/tools/pins.rs",
        )
    })
}

#[cfg(test)]
#[path = "../../tests/unit/tools_pins.rs"]
mod tests;
