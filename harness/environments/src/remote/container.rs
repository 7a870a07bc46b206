//! The container that runs `job.sh`. It names Secrets and ConfigMaps, and holds no value of one.

use k8s_openapi::api::core::v1::{
    Capabilities, ConfigMapEnvSource, ConfigMapProjection, Container, EnvFromSource, EnvVar,
    ProjectedVolumeSource, ResourceRequirements, SecretEnvSource, SecretProjection,
    SecurityContext, Volume, VolumeMount, VolumeProjection,
};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;

use super::manifests::Task;
use super::{LABEL, Remote};

impl Remote<'_> {
    pub(super) fn container(&self, task: &Task, volumes: &[Volume]) -> Container {
        let mount = |it: &Volume| VolumeMount {
            name: it.name.clone(),
            mount_path: format!("/{}", it.name),
            ..Default::default()
        };
        let requests = [("cpu", "100m"), ("memory", "256Mi")];
        let requests = requests.map(|(name, amount)| (name.into(), Quantity(amount.into())));
        let command = ["sh", "-c", include_str!("job.sh"), "job.sh", task.verb];
        Container {
            name: "tofu".into(),
            image: Some(self.settings.image.clone()),
            command: Some(command.map(literal).into()),
            env: Some(self.variables(task)),
            env_from: Some(self.sources()),
            volume_mounts: Some(volumes.iter().map(mount).collect()),
            resources: Some(ResourceRequirements {
                requests: Some(requests.into()),
                ..Default::default()
            }),
            security_context: Some(SecurityContext {
                allow_privilege_escalation: Some(false),
                read_only_root_filesystem: Some(true),
                capabilities: Some(Capabilities {
                    drop: Some(vec!["ALL".into()]),
                    add: None,
                }),
                ..Default::default()
            }),
            ..Default::default()
        }
    }

    /// The script's parameters. Each is always set, so that no Secret or ConfigMap can set it.
    fn variables(&self, task: &Task) -> Vec<EnvVar> {
        let repository = &self.settings.repository;
        let host = Vec::from_iter(repository.split('/').take(3)).join("/");
        let variables = [
            ("RUN_REPOSITORY", repository.as_str()),
            (
                "RUN_GIT_HOST",
                if host.contains("://") { &host } else { "" },
            ),
            ("RUN_COMMIT", &task.commit),
            ("RUN_DIRECTORY", &task.directory),
            ("RUN_IMPORTS", &task.imports),
            ("RUN_DESTROY", if task.destroy { "true" } else { "" }),
            ("RUN_DIGEST", &task.digest),
            ("RUN_UNLOCK", &task.unlock),
            ("RUN_NAMESPACE", &self.settings.namespace),
            ("RUN_LABEL", LABEL),
            ("RUN_NAME", &self.name),
            ("RUN_HIDE", include_str!("hide.awk")),
        ];
        let variable = |(name, value): (&str, &str)| EnvVar {
            name: name.into(),
            value: Some(literal(value)),
            value_from: None,
        };
        variables.map(variable).into()
    }

    /// A later source wins, so the Secrets come last.
    fn sources(&self) -> Vec<EnvFromSource> {
        let config_maps = self
            .settings
            .config_maps
            .iter()
            .cloned()
            .map(|name| EnvFromSource {
                config_map_ref: Some(ConfigMapEnvSource {
                    name,
                    optional: None,
                }),
                ..Default::default()
            });
        let secrets = self
            .settings
            .secrets
            .iter()
            .cloned()
            .map(|name| EnvFromSource {
                secret_ref: Some(SecretEnvSource {
                    name,
                    optional: None,
                }),
                ..Default::default()
            });
        config_maps.chain(secrets).collect()
    }

    /// The sources are optional here, so that a missing one gets as far as the container's
    /// variables. Only there does the pod's status name it.
    pub(super) fn volumes(&self) -> Vec<Volume> {
        let optional = Some(true);
        let secrets = self
            .settings
            .secrets
            .iter()
            .cloned()
            .map(|name| VolumeProjection {
                secret: Some(SecretProjection {
                    name,
                    optional,
                    items: None,
                }),
                ..Default::default()
            });
        let config_maps = self
            .settings
            .config_maps
            .iter()
            .cloned()
            .map(|name| VolumeProjection {
                config_map: Some(ConfigMapProjection {
                    name,
                    optional,
                    items: None,
                }),
                ..Default::default()
            });
        let volume = |(name, sources): (&str, Vec<VolumeProjection>)| Volume {
            name: name.into(),
            empty_dir: sources.is_empty().then(Default::default),
            projected: (!sources.is_empty()).then(|| ProjectedVolumeSource {
                sources: Some(sources),
                ..Default::default()
            }),
            ..Default::default()
        };
        let all = [
            ("secrets", secrets.collect()),
            ("config", config_maps.collect()),
            ("work", vec![]),
            ("tmp", vec![]),
        ];
        all.map(volume).into()
    }
}

/// The kubelet would otherwise expand `$(NAME)`, and shorten `$$`.
fn literal(text: &str) -> String {
    text.replace('$', "$$")
}
