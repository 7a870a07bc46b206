#!/usr/bin/env bash
# Removes the entries that have left the inputs, writes the others, and waits for those that changed. The script
# exits with 0 either way. It writes its result to the ConfigMap argocd-applications (the "report"), where the
# verdict chart reads it. The timer Job limits how long it runs.
set -euo pipefail

# shellcheck source-path=SCRIPTDIR source=rounds.sh
source /scripts/rounds.sh

prepare_judge
outcome=waiting reported=''
# Under Helm 4 the wait chart sets STOP_AT, since Helm would go on waiting for a Job that the timer has deleted.
while [[ $outcome == waiting ]] && { [[ -z ${STOP_AT:-} ]] || ((EPOCHSECONDS < STOP_AT)); }; do
  play_round destroy=false
  # The timer may end this Job at any moment, so the report always has the latest reasons.
  reasons=$(decided reasons)
  if [[ $reasons != "$reported" ]]; then
    echo "$(date -u +%T) $outcome: $reasons"
    retry api PATCH "$report" "{\"data\":{\"reasons\":$reasons}}"
    reported=$reasons
  fi
done

[[ $outcome == 'done' ]] || exit 0
retry api PATCH "$report" '{"data":{"outcome":"done"}}'
# Deleting the timer deletes this Job. Helm notices that at once, but a finished pod only seconds later.
[[ -n ${STOP_AT:-} ]] || api DELETE "/apis/batch/v1/namespaces/$NAMESPACE/jobs/$TIMER?propagationPolicy=Background" >/dev/null || true
