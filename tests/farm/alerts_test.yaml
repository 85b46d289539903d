# For "promtool test rules". Each test lists all the alerts that fire, so a false alarm fails it too.
rule_files: [../../packaging/farm/alerts.yaml]
tests:
  - name: a rig that dies, one that is no target any more, and one that keeps restarting
    interval: 1m
    input_series:
      - { series: 'up{job="sluice", instance="well"}', values: 1x9 0 1x19 }
      - { series: 'up{job="sluice", instance="dead"}', values: 1x9 0x20 }
      - { series: 'up{job="sluice", instance="gone"}', values: 1x9 stale }
      - { series: 'up{job="other", instance="other"}', values: 0x30 }
      - { series: 'sluice_uptime_seconds{instance="well"}', values: 9+60x9 9+60x20 }
      - { series: 'sluice_uptime_seconds{instance="loop"}', values: 9+60x5 9+60x5 9+60x5 9+60x12 }
    promql_expr_test:
      - expr: &firing count by (alertname, instance, gpu, algo, pool) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { value: 1, labels: '{alertname="SluiceRigDown", instance="dead"}' }
          - { value: 1, labels: '{alertname="SluiceRigDown", instance="gone"}' }
          - { value: 1, labels: '{alertname="SluiceRigRestarting", instance="loop"}' }

  - name: each coin of a pair has its own pools, and a pool without GPUs is not missed
    interval: 1m
    input_series:
      - { series: 'sluice_gpu_up{instance="a", gpu="0", group="1"}', values: 0x30 }
      - { series: 'sluice_gpu_paused{instance="a", gpu="1", group="1"}', values: 1x30 }
      - { series: 'sluice_gpu_paused{instance="a", gpu="2", group="1"}', values: 0x30 }
      - { series: 'sluice_gpu_info{instance="a", gpu="2", group="2"}', values: 1x30 }
      - { series: 'sluice_pool_is_backup{instance="a", group="1", algo="xelishashv3"}', values: 1x30 }
      - { series: 'sluice_pool_up{instance="a", group="2", algo="quantus"}', values: 0x30 }
      - { series: 'sluice_pool_up{instance="a", group="3", algo="kawpow"}', values: 0x30 }
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - { value: 1, labels: '{alertname="SluiceGpuDisabled", instance="a", gpu="0"}' }
          - { value: 1, labels: '{alertname="SluiceGpuPaused", instance="a", gpu="1"}' }
          - { value: 1, labels: '{alertname="SluiceOnBackupPool", instance="a", algo="xelishashv3"}' }
          - { value: 1, labels: '{alertname="SluiceNoPool", instance="a", algo="quantus"}' }

  - name: a hashrate is low only against the same coin's, and not during a pause
    interval: 1m
    input_series:
      - { series: 'sluice_gpu_hashes_per_second{instance="dual", gpu="0", group="1"}', values: 100x90 }
      - { series: 'sluice_gpu_info{instance="dual", gpu="0", group="1", algo="xelishashv3"}', values: 1x90 }
      - { series: 'sluice_gpu_hashes_per_second{instance="dual", gpu="0", group="2"}', values: 9000x60 4500x29 }
      - { series: 'sluice_gpu_info{instance="dual", gpu="0", group="2", algo="quantus"}', values: 1x90 }
      - { series: 'sluice_gpu_hashes_per_second{instance="switched", gpu="0"}', values: 100x60 30x29 }
      - { series: 'sluice_gpu_info{instance="switched", gpu="0", algo="etchash"}', values: 1x60 stale }
      - { series: 'sluice_gpu_info{instance="switched", gpu="0", algo="kawpow"}', values: _x61 1x29 }
      - { series: 'sluice_gpu_hashes_per_second{instance="hot", gpu="0", group="2"}', values: 100x60 0x29 }
      - { series: 'sluice_gpu_info{instance="hot", gpu="0", group="2", algo="quantus"}', values: 1x90 }
      - { series: 'sluice_gpu_paused{instance="hot", gpu="0", group="1"}', values: 0x60 1x29 }
    promql_expr_test:
      - expr: *firing
        eval_time: 90m
        exp_samples:
          - { value: 1, labels: '{alertname="SluiceHashrateLow", instance="dual", gpu="0", algo="quantus"}' }
          - { value: 1, labels: '{alertname="SluiceGpuPaused", instance="hot", gpu="0"}' }
    alert_rule_test:
      - alertname: SluiceHashrateLow
        eval_time: 90m
        exp_alerts:
          - exp_labels: { severity: warning, instance: dual, gpu: "0", group: "2", algo: quantus }
            exp_annotations: { summary: GPU 0 of dual has 50% of its usual quantus hashrate }

  - name: rejected shares are counted for each pool, and one among few is no alarm
    interval: 1m
    input_series:
      - { series: 'sluice_pool_shares_total{instance="a", pool="bad", result="accepted"}', values: 0+9x60 }
      - { series: 'sluice_pool_shares_total{instance="a", pool="bad", result="invalid"}', values: 0+1x60 }
      - { series: 'sluice_pool_shares_total{instance="a", pool="good", result="accepted"}', values: 0+99x60 }
      - { series: 'sluice_pool_shares_total{instance="a", pool="good", result="stale"}', values: 0+1x60 }
      - { series: 'sluice_pool_shares_total{instance="a", pool="few", result="accepted"}', values: 0x20 2x39 }
      - { series: 'sluice_pool_shares_total{instance="a", pool="few", result="stale"}', values: 0x20 1x39 }
    promql_expr_test:
      - expr: *firing
        eval_time: 60m
        exp_samples:
          - { value: 1, labels: '{alertname="SluiceSharesRejected", instance="a", pool="bad"}' }
