# Every API process reports the same figures, so these rules take `max` across instances.
groups:
  - name: onefold-service
    rules:
      - alert: OnefoldDown
        expr: up{job="onefold"} == 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: OnefoldBacklogStuck
        expr: max(min_over_time(onefold_backlog[15m]) > 0 and delta(onefold_backlog[15m]) >= 0)
        for: 15m
        labels: { severity: page }
        annotations:
          summary: The backlog is not falling. Is a worker running?

  - name: onefold-resolution
    rules:
      - alert: OnefoldLinkRatioShifted
        expr: max by (type) (abs(onefold_link_ratio - onefold_link_ratio offset 1d)) > 0.1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "The share of linked {{ $labels.type }} facets has moved by over 10 points in a day."

      - alert: OnefoldCollisionsRising
        expr: max(delta(onefold_reviews{reason="collision"}[1h])) > 50
        labels: { severity: warning }
        annotations:
          summary: Many identifiers are newly shared by entities that cannot merge.

      - alert: OnefoldEdgesBindSlowly
        expr: max(increase(onefold_edge_lag_seconds_total[1h]) / increase(onefold_edges_bound_late_total[1h])) > 6 * 3600
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Edges wait over six hours for their targets.

  - name: onefold-sources
    rules:
      - alert: OnefoldSourceStale
        expr: time() - max by (source) (onefold_source_last_load_timestamp_seconds) > 26 * 3600
        labels: { severity: warning }
        annotations:
          summary: "Nothing has landed from {{ $labels.source }} for over a day."

      - alert: OnefoldRecordsRejected
        expr: |
          sum by (source) (increase(onefold_records_total{outcome=~"rejected|quarantined"}[1h]))
            / sum by (source) (increase(onefold_records_total[1h])) > 0.05
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Over 5% of the records from {{ $labels.source }} are rejected or quarantined."

      - alert: OnefoldCheckFailed
        # A series appears with a check's first failure, which `increase` alone would miss.
        expr: |
          max by (source, check) (
            increase(onefold_check_failures_total[15m]) > 0
              or (onefold_check_failures_total unless onefold_check_failures_total offset 15m)
          )
        labels: { severity: warning }
        annotations:
          summary: "The check {{ $labels.check }} has failed on {{ $labels.source }}."

      - alert: OnefoldLoadHeld
        expr: max by (source) (onefold_held_loads) > 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "A load from {{ $labels.source }} waits to be released or discarded."

      - alert: OnefoldFeedPaused
        expr: max by (feed) (onefold_feed_paused) == 1
        for: 15m
        labels: { severity: page }
        annotations:
          summary: "A failed check has paused the feed {{ $labels.feed }}."

  - name: onefold-pulls
    rules:
      - alert: OnefoldPullFailing
        expr: max by (source, type) (onefold_pull_failing) == 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.type }} pull from {{ $labels.source }} is failing."

      - alert: OnefoldPullOverdue
        expr: time() - max by (source, type) (onefold_pull_next_run_timestamp_seconds) > 3600
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.type }} pull from {{ $labels.source }} is over an hour late."

      - alert: OnefoldQuotaLow
        expr: max by (source) (onefold_quota_remaining / onefold_quota_limit) < 0.1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Under 10% of the quota at {{ $labels.source }} is left."
