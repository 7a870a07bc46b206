# For `promtool test rules`; monitoring.rs puts the rendered rules beside it.
rule_files: [rules.json]
tests:
  - name: the controller stops reporting after ten minutes
    interval: 1m
    input_series:
      - series: argocd_app_info{name="argocd", sync_status="Synced"}
        values: 1x9 stale
    alert_rule_test:
      - {eval_time: 24m, alertname: ArgoAppMissing, exp_alerts: []}
      - eval_time: 26m
        alertname: ArgoAppMissing
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Argo CD reports no Application
              description: >-
                Prometheus has seen no Application for 15 minutes, not even Argo CD's own.
                Check that the application controller runs and is scraped.

  - name: an Application stays unsynced while its health and the controller's pod change
    interval: 1m
    input_series:
      - series: argocd_app_info{name="shop", project="retail", namespace="argocd", dest_namespace="store", dest_server="https://eu", sync_status="OutOfSync", health_status="Healthy", instance="a"}
        values: 1x29 stale
      - series: argocd_app_info{name="shop", project="retail", namespace="argocd", dest_namespace="store", dest_server="https://eu", sync_status="Unknown", health_status="Degraded", instance="b"}
        values: _x30 1x60
      - series: argocd_app_info{name="blog", namespace="argocd", sync_status="Synced"}
        values: 1x90
    alert_rule_test:
      - {eval_time: 59m, alertname: ArgoCDSync, exp_alerts: []}
      - {eval_time: 61m, alertname: ArgoAppMissing, exp_alerts: []}
      - eval_time: 61m
        alertname: ArgoCDSync
        exp_alerts:
          - exp_labels: {severity: warning, namespace: store, name: shop, project: retail, dest_namespace: store, dest_server: "https://eu"}
            exp_annotations:
              summary: Application shop is not synced
              description: >-
                Application shop of project retail, which deploys to namespace store of https://eu,
                has not been Synced for an hour.

  - name: a renewal that last succeeded after five minutes succeeds again after forty
    interval: 1m
    input_series:
      - series: kube_cronjob_created{namespace="argocd", cronjob="argocd-tokens-final"}
        values: 0x60
      - series: kube_cronjob_status_last_successful_time{namespace="argocd", cronjob="argocd-tokens-final"}
        values: _x5 300x34 2400x20
      - series: kube_cronjob_created{namespace="argocd", cronjob="backup"}
        values: 0x60
    alert_rule_test:
      - {eval_time: 29m, alertname: ArgoCDTokenRenewal, exp_alerts: []}
      - eval_time: 31m
        alertname: ArgoCDTokenRenewal
        exp_alerts: &renewal
          - exp_labels: {severity: warning, namespace: argocd, cronjob: argocd-tokens-final}
            exp_annotations:
              summary: Argo CD's tokens are not being renewed
              description: >-
                CronJob argocd-tokens-final in namespace argocd has not succeeded for 25 minutes.
                Run argocd-stack doctor, which says why.
      - {eval_time: 41m, alertname: ArgoCDTokenRenewal, exp_alerts: []}

  - name: a renewal has never succeeded
    interval: 1m
    input_series:
      - series: kube_cronjob_created{namespace="argocd", cronjob="argocd-tokens-final"}
        values: 0x60
    alert_rule_test:
      - {eval_time: 24m, alertname: ArgoCDTokenRenewal, exp_alerts: []}
      - {eval_time: 26m, alertname: ArgoCDTokenRenewal, exp_alerts: *renewal}
