# Neither chart evaluates these as templates, so Prometheus's placeholders need no escaping.
locals {
  rules = [
    {
      alert  = "ArgoAppMissing"
      expr   = "absent(argocd_app_info)"
      for    = "15m"
      labels = { severity = "critical" }
      annotations = {
        summary     = "Argo CD reports no Application"
        description = "Prometheus has seen no Application for 15 minutes, not even Argo CD's own. Check that the application controller runs and is scraped."
      }
    },
    {
      alert = "ArgoCDSync"
      # The query drops the labels that change while an Application stays unsynced, because each change would
      # restart the alert's hour.
      expr = "max without (sync_status, health_status, operation, autosync_enabled, instance, pod) (argocd_app_info{sync_status!=\"Synced\"})"
      for  = "60m"
      labels = {
        severity = "warning"
        # Routes the alert to the owners of the workload, not of Argo CD.
        namespace = "{{ $labels.dest_namespace }}"
      }
      annotations = {
        summary     = "Application {{ $labels.name }} is not synced"
        description = "Application {{ $labels.name }} of project {{ $labels.project }}, which deploys to namespace {{ $labels.dest_namespace }} of {{ $labels.dest_server }}, has not been Synced for an hour."
      }
    },
    {
      alert = "ArgoCDTokenRenewal"
      # The CronJobs of charts/tokens run at least every ten minutes, so this is two missed runs. One that has never
      # succeeded has no time of success, and its creation stands in.
      expr   = "time() - (${join(" or ", [for metric in ["status_last_successful_time", "created"] : "max by (namespace, cronjob) (kube_cronjob_${metric}{cronjob=~\"argocd-tokens-(bootstrap|final)\"})"])}) > 25 * 60"
      labels = { severity = "warning" }
      annotations = {
        summary     = "Argo CD's tokens are not being renewed"
        description = "CronJob {{ $labels.cronjob }} in namespace {{ $labels.namespace }} has not succeeded for 25 minutes. Run argocd-stack doctor, which says why."
      }
    },
  ]
}
