# Prometheus rules for a host that is scraped as the job `dixit-host`. docs/runbook.md has the cures.
groups:
  - name: dixit-host
    rules:
      - alert: DixitHostDown
        expr: up{job="dixit-host"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
      - alert: DixitServiceUnhealthy
        expr: dixit_healthy == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.service }} service is not well. Run dixit-host status."
      - alert: DixitGamesStuck
        expr: max(dixit_stuck_games) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Games are stuck. Run dixit-host games --stuck."
      - alert: DixitMovesSlow
        expr: >
          histogram_quantile(0.99, sum by (le) (
            rate(dixit_request_seconds_bucket{service="game",kind="command"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of moves take a quarter of a second. Run dixit-host doctor."
      # A counter appears with its first refusal, which `increase` cannot see.
      - alert: DixitHostFull
        expr: >
          count(increase(dixit_refusals_total{code="host_full"}[10m]) > 0
            or (dixit_refusals_total{code="host_full"}
              unless dixit_refusals_total{code="host_full"} offset 10m)) > 0
        labels: {severity: warning}
        annotations:
          summary: "New games are refused at a cap. Run dixit-host policy."
      - alert: DixitTasksFailing
        expr: increase(dixit_failed_tasks_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "Tasks of the {{ $labels.service }} service fail. See its log."
      - alert: DixitBackupOld
        expr: >
          time() - max(dixit_backup_timestamp_seconds) > 26 * 3600
            or (count(dixit_finished_games > 0) unless count(dixit_backup_timestamp_seconds))
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "There is no backup from the last day. Start the host with --backup-to."
