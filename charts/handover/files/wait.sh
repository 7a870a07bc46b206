#!/usr/bin/env bash
# Drives the argocd Application until this spec is synced and healthy, or plainly never will be.
# It exits 0 either way: the verdict is the report's outcome. The timer Job bounds its run.
set -euo pipefail

# shellcheck source-path=SCRIPTDIR source=kubernetes-api.sh
source /scripts/kubernetes-api.sh

readonly application=/apis/argoproj.io/v1alpha1/namespaces/$NAMESPACE/applications/argocd
readonly core=/api/v1/namespaces/$NAMESPACE
readonly judge=/tmp/judge

input() { cat "/input/$1" 2>/dev/null || true; }

retry() { until "$@" >/dev/null; do sleep 1; done; }

# Under Helm's name, so that the next sync takes these fields over. ConfigMaps come first.
restore_sound_state() {
  local path patch
  while read -r path patch; do
    echo "Argo CD cannot sync: putting back ${path##*/} as it last worked."
    api PATCH "$path?fieldManager=$(input fieldManager)" "$patch" json >/dev/null || true
  done < <(input restore)
}

# A StatefulSet never replaces a pod that is not ready, not even with a corrected one.
replace_stuck_pods() {
  local pod revision live
  while read -r pod revision; do
    if live=$(api GET "/apis/apps/v1/namespaces/$NAMESPACE/statefulsets/${pod%-*}") &&
      [[ $live != *"\"updateRevision\":\"$revision\""* ]]; then
      api DELETE "$core/pods?fieldSelector=metadata.name%3D$pod&labelSelector=controller-revision-hash%3D$revision" >/dev/null || true
    fi
  done < <(input stuckRollouts)
}

# Helm is the image's only tool that reads JSON, so the decision is a template.
prepare_judge() {
  mkdir -p "$judge/templates"
  printf 'apiVersion: v2\nname: judge\nversion: 1.0.0\n' >"$judge/Chart.yaml"
  install --mode 644 /scripts/next-step.tpl "$judge/templates/next-step.yaml"
}

# A replaced server answers for a moment longer, with its old settings. One on a lost node never goes.
outlast_old_servers() {
  local pods
  for _ in {1..100}; do
    pods=$(api GET "$core/pods?labelSelector=app.kubernetes.io/name%3Dargocd-server") || continue
    [[ $pods == *'"deletionTimestamp"'* ]] || break
    sleep 0.2
  done
}

refresh() { retry api PATCH "$application" '{"metadata":{"annotations":{"argocd.argoproj.io/refresh":"normal"}}}'; }

# Helm takes a deleted hook as finished at once, and a pod's own end reaches it only seconds later.
report_success() {
  retry api PATCH "$core/configmaps/argocd-handover" '{"data":{"outcome":"synced"}}'
  api DELETE "/apis/batch/v1/namespaces/$NAMESPACE/jobs/$TIMER?propagationPolicy=Background" >/dev/null || true
}

# A sync or a refresh changes the status many times, and judging each change would slow it down.
is_busy() { [[ $1 == *'"phase":"Running"'* || $1 == *'"argocd.argoproj.io/refresh":'* ]]; }

drive() {
  local live judged='' judged_at=$SECONDS decision step='' patch sync_started=false proven=false
  refresh

  while true; do
    replace_stuck_pods
    if ! live=$(api GET "$application") || [[ $live == "$judged" ]] ||
      { is_busy "$live" && ((SECONDS - judged_at < 3)); }; then
      # When the repo server fails to answer, Argo CD keeps the old health for minutes, in silence.
      if [[ $step == watch ]] && ((SECONDS - judged_at > 4)); then refresh; fi
      sleep 0.2
      continue
    fi
    judged=$live judged_at=$SECONDS
    printf '%s' "$live" >"$judge/application.json"
    decision=$(helm template "$judge" --set "syncStarted=$sync_started,proven=$proven" \
      --set-string "earlierSyncStartedAt=$(input earlierSyncStartedAt),mustSync=$(input mustSync)")
    step=$(sed -n 's/^step: //p' <<<"$decision")
    patch=$(sed -n 's/^patch: //p' <<<"$decision")
    echo "$(date -u +%T) $step: $(sed -n 's/^why: //p' <<<"$decision")"

    case $step in
      done)
        outlast_old_servers
        report_success
        return
        ;;
      give-up) return ;;
      wait) ;;
      watch) proven=false ;;
      *)
        proven=false
        if ! api PATCH "$application" "$patch" >/dev/null; then
          judged=''
          sleep 0.5
        elif [[ $step == sync ]]; then
          sync_started=true
        elif [[ $step == prove ]]; then
          proven=true
        fi
        ;;
    esac
    # At first, an error mostly means that the chart server is about to start.
    if [[ $step == retry ]] && ((SECONDS > 10)); then sleep 1; fi
  done
}

restore_sound_state
prepare_judge
drive
