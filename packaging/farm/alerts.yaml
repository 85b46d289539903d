# Prometheus alert rules for the scrape job "sluice". In dual mining, a GPU has a hashrate in each of two groups,
# but its state only in the main coin's.
groups:
  - name: sluice
    rules:
      # The hashrate of each GPU that should be mining. Another coin starts another series.
      - record: gpu:sluice_hashes_per_second:mining
        expr: |
          sluice_gpu_hashes_per_second * on (job, instance, gpu, group) group_left (coin, algo) sluice_gpu_info
            unless on (job, instance, gpu) (sluice_gpu_paused == 1 or sluice_gpu_up == 0)
            unless on (job, instance, group) sluice_pool_up == 0

      # A dead rig has no metrics of its own, and a deleted pod is not even a target any more.
      - alert: SluiceRigDown
        expr: up{job="sluice"} == 0 or (max_over_time(up{job="sluice"}[1h]) unless up{job="sluice"})
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: SluiceRigRestarting
        expr: resets(sluice_uptime_seconds[1h]) >= 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has restarted {{ $value }} times in an hour"

      - alert: SluiceNoPool
        expr: sluice_pool_up == 0 and on (job, instance, group) sluice_gpu_info
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} gets no work from any pool{{ with $labels.algo }} for {{ . }}{{ end }}"

      - alert: SluiceOnBackupPool
        expr: sluice_pool_is_backup == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} mines at a backup pool{{ with $labels.algo }} for {{ . }}{{ end }}"

      - alert: SluiceGpuDisabled
        expr: sluice_gpu_up == 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "GPU {{ $labels.gpu }} of {{ $labels.instance }} is disabled or missing"

      - alert: SluiceGpuPaused
        expr: max by (job, instance, gpu) (sluice_gpu_paused) == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "GPU {{ $labels.gpu }} of {{ $labels.instance }} is paused, or cannot do the job"

      - alert: SluiceHashrateLow
        expr: |
          avg_over_time(gpu:sluice_hashes_per_second:mining[10m])
            / quantile_over_time(0.5, gpu:sluice_hashes_per_second:mining[1d]) < 0.8
            and gpu:sluice_hashes_per_second:mining
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: >-
            GPU {{ $labels.gpu }} of {{ $labels.instance }} has {{ $value | humanizePercentage }} of its usual
            {{ $labels.algo }} hashrate

      # One or two lost shares are bad luck, however few there were in all.
      - alert: SluiceSharesRejected
        expr: |
          (sum by (job, instance, pool) (increase(sluice_pool_shares_total{result!="accepted"}[1h])) >= 3)
            / sum by (job, instance, pool) (increase(sluice_pool_shares_total[1h])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: >-
            {{ $value | humanizePercentage }} of the shares from {{ $labels.instance }} to {{ $labels.pool }} were
            rejected or stale
