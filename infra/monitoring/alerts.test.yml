# promtool test rules alerts.test.yml. Each alert is silent at first, and then fires.
rule_files: [alerts.yml]
tests:
  - name: DixitHostDown
    interval: 1m
    input_series:
      - {series: 'up{job="dixit-host",instance="a"}', values: '1 0 1 0 0'}
    alert_rule_test:
      - {eval_time: 1m, alertname: DixitHostDown}
      - eval_time: 4m
        alertname: DixitHostDown
        exp_alerts:
          - exp_labels: {severity: critical, job: dixit-host, instance: a}
            exp_annotations: {summary: "a does not answer."}
  - name: DixitServiceUnhealthy
    interval: 1m
    input_series:
      - {series: 'dixit_healthy{service="deck"}', values: '1 0 1 0 0'}
    alert_rule_test:
      - {eval_time: 1m, alertname: DixitServiceUnhealthy}
      - eval_time: 4m
        alertname: DixitServiceUnhealthy
        exp_alerts:
          - exp_labels: {severity: critical, service: deck}
            exp_annotations: {summary: "The deck service is not well. Run dixit-host status."}
  - name: DixitGamesStuck
    interval: 1m
    input_series:
      - {series: 'dixit_stuck_games{service="game"}', values: '0 0 3 3'}
      - {series: 'dixit_stuck_games{service="deck"}', values: '0 0 0 0'}
    alert_rule_test:
      - {eval_time: 2m, alertname: DixitGamesStuck}
      - eval_time: 3m
        alertname: DixitGamesStuck
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Games are stuck. Run dixit-host games --stuck."}
  - name: DixitMovesSlow
    interval: 1m
    input_series:
      - {series: 'dixit_request_seconds_bucket{service="game",kind="command",le="0.25"}', values: '0+100x15 1590+90x15'}
      - {series: 'dixit_request_seconds_bucket{service="game",kind="command",le="1.0"}', values: '0+100x31'}
      - {series: 'dixit_request_seconds_bucket{service="game",kind="command",le="+Inf"}', values: '0+100x31'}
    alert_rule_test:
      - {eval_time: 15m, alertname: DixitMovesSlow}
      - eval_time: 30m
        alertname: DixitMovesSlow
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Over 1% of moves take a quarter of a second. Run dixit-host doctor."}
  - name: DixitHostFull at the first refusal
    interval: 1m
    input_series:
      - {series: 'dixit_refusals_total{code="host_full"}', values: '_x20 1+0x20'}
    alert_rule_test:
      - {eval_time: 35m, alertname: DixitHostFull}
      - eval_time: 21m
        alertname: DixitHostFull
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "New games are refused at a cap. Run dixit-host policy."}
  - name: DixitTasksFailing
    interval: 1m
    input_series:
      - {series: 'dixit_failed_tasks_total{service="bots"}', values: '0 0 0 1'}
    alert_rule_test:
      - {eval_time: 2m, alertname: DixitTasksFailing}
      - eval_time: 3m
        alertname: DixitTasksFailing
        exp_alerts:
          - exp_labels: {severity: warning, service: bots}
            exp_annotations: {summary: "Tasks of the bots service fail. See its log."}
  - name: DixitBackupOld after a day
    interval: 4m
    input_series:
      - {series: 'dixit_backup_timestamp_seconds', values: '0+0x430'}
      - {series: 'dixit_finished_games', values: '5+0x430'}
    alert_rule_test:
      - {eval_time: 26h, alertname: DixitBackupOld}
      - eval_time: 28h
        alertname: DixitBackupOld
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "There is no backup from the last day. Start the host with --backup-to."}
  - name: DixitBackupOld with none ever
    interval: 1m
    input_series:
      - {series: 'dixit_finished_games', values: '0+0x90 1+0x90'}
    alert_rule_test:
      - {eval_time: 80m, alertname: DixitBackupOld}
      - eval_time: 160m
        alertname: DixitBackupOld
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "There is no backup from the last day. Start the host with --backup-to."}
