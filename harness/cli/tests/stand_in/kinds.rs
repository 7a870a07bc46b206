//! The kinds of object that the stand-in serves.

pub struct Kind {
    pub name: &'static str,
    pub plural: &'static str,
    pub api_version: &'static str,
    pub namespaced: bool,
}

/// Each row is the name, the plural, the API version, and whether the kind is namespaced.
#[rustfmt::skip]
const KINDS: &[(&str, &str, &str, bool)] = &[
    ("AppProject", "appprojects", "argoproj.io/v1alpha1", true),
    ("Application", "applications", "argoproj.io/v1alpha1", true),
    ("ApplicationSet", "applicationsets", "argoproj.io/v1alpha1", true),
    ("ClusterRole", "clusterroles", "rbac.authorization.k8s.io/v1", false),
    ("ClusterRoleBinding", "clusterrolebindings", "rbac.authorization.k8s.io/v1", false),
    ("ConfigMap", "configmaps", "v1", true),
    ("CronJob", "cronjobs", "batch/v1", true),
    ("CustomResourceDefinition", "customresourcedefinitions", "apiextensions.k8s.io/v1", false),
    ("DaemonSet", "daemonsets", "apps/v1", true),
    ("Deployment", "deployments", "apps/v1", true),
    ("Endpoints", "endpoints", "v1", true),
    ("Event", "events", "v1", true),
    ("HorizontalPodAutoscaler", "horizontalpodautoscalers", "autoscaling/v2", true),
    ("Ingress", "ingresses", "networking.k8s.io/v1", true),
    ("Job", "jobs", "batch/v1", true),
    ("Lease", "leases", "coordination.k8s.io/v1", true),
    ("Namespace", "namespaces", "v1", false),
    ("NetworkPolicy", "networkpolicies", "networking.k8s.io/v1", true),
    ("Node", "nodes", "v1", false),
    ("PersistentVolumeClaim", "persistentvolumeclaims", "v1", true),
    ("Pod", "pods", "v1", true),
    ("PodDisruptionBudget", "poddisruptionbudgets", "policy/v1", true),
    ("ReplicaSet", "replicasets", "apps/v1", true),
    ("Role", "roles", "rbac.authorization.k8s.io/v1", true),
    ("RoleBinding", "rolebindings", "rbac.authorization.k8s.io/v1", true),
    ("Secret", "secrets", "v1", true),
    ("Service", "services", "v1", true),
    ("ServiceAccount", "serviceaccounts", "v1", true),
    ("StatefulSet", "statefulsets", "apps/v1", true),
];

impl Kind {
    /// Finds a kind by its name or its plural.
    pub fn find(word: &str) -> Option<Self> {
        let row = KINDS.iter().find(|row| row.0 == word || row.1 == word);
        row.map(|&(name, plural, api_version, namespaced)| Self {
            name,
            plural,
            api_version,
            namespaced,
        })
    }
}
