# For `promtool test rules`. Each rule has a series that fires it, and most have a healthy one beside it.
rule_files: [../../examples/monitoring/alerts.yml]
evaluation_interval: 5m

tests:
  - interval: 5m
    input_series:
      - { series: 'up{job="onefold",instance="a"}', values: "0x400" }
      - { series: 'up{job="onefold",instance="b"}', values: "1x400" }
      - { series: onefold_backlog, values: "900x400" }
      - { series: 'onefold_link_ratio{type="Person"}', values: "0.2x300 0.6x100" }
      - { series: 'onefold_link_ratio{type="Unit"}', values: "0.2x400" }
      - { series: 'onefold_reviews{reason="collision"}', values: "0+10x400" }
      - { series: onefold_edge_lag_seconds_total, values: "0+30000x400" }
      - { series: onefold_edges_bound_late_total, values: "0+1x400" }
      - { series: 'onefold_source_last_load_timestamp_seconds{source="crm"}', values: "0x400" }
      - { series: 'onefold_source_last_load_timestamp_seconds{source="shop"}', values: "0+300x400" }
      - { series: 'onefold_records_total{source="crm",outcome="accepted"}', values: "0+9x400" }
      - { series: 'onefold_records_total{source="crm",outcome="rejected"}', values: "0+1x400" }
      - { series: 'onefold_records_total{source="shop",outcome="accepted"}', values: "0+99x400" }
      - { series: 'onefold_records_total{source="shop",outcome="rejected"}', values: "0+1x400" }
      - { series: 'onefold_check_failures_total{source="crm",check="count"}', values: "_x359 1x40" }
      - { series: 'onefold_check_failures_total{source="shop",check="count"}', values: "3x400" }
      - { series: 'onefold_held_loads{source="crm"}', values: "1x400" }
      - { series: 'onefold_held_loads{source="shop"}', values: "0x400" }
      - { series: 'onefold_feed_paused{feed="partner"}', values: "1x400" }
      - { series: 'onefold_pull_failing{source="crm",type="Contact"}', values: "1x400" }
      - { series: 'onefold_pull_failing{source="shop",type="Order"}', values: "0x400" }
      - { series: 'onefold_pull_next_run_timestamp_seconds{source="crm",type="Contact"}', values: "0x400" }
      - { series: 'onefold_pull_next_run_timestamp_seconds{source="shop",type="Order"}', values: "0+300x400" }
      - { series: 'onefold_quota_remaining{source="crm"}', values: "5x400" }
      - { series: 'onefold_quota_limit{source="crm"}', values: "100x400" }
    promql_expr_test:
      - eval_time: 30h
        expr: count by (alertname, source, type, instance) (ALERTS{alertstate="firing"})
        exp_samples:
          - { value: 1, labels: '{alertname="OnefoldDown",instance="a"}' }
          - { value: 1, labels: '{alertname="OnefoldBacklogStuck"}' }
          - { value: 1, labels: '{alertname="OnefoldLinkRatioShifted",type="Person"}' }
          - { value: 1, labels: '{alertname="OnefoldCollisionsRising"}' }
          - { value: 1, labels: '{alertname="OnefoldEdgesBindSlowly"}' }
          - { value: 1, labels: '{alertname="OnefoldSourceStale",source="crm"}' }
          - { value: 1, labels: '{alertname="OnefoldRecordsRejected",source="crm"}' }
          - { value: 1, labels: '{alertname="OnefoldCheckFailed",source="crm"}' }
          - { value: 1, labels: '{alertname="OnefoldLoadHeld",source="crm"}' }
          - { value: 1, labels: '{alertname="OnefoldFeedPaused"}' }
          - { value: 1, labels: '{alertname="OnefoldPullFailing",source="crm",type="Contact"}' }
          - { value: 1, labels: '{alertname="OnefoldPullOverdue",source="crm",type="Contact"}' }
          - { value: 1, labels: '{alertname="OnefoldQuotaLow",source="crm"}' }
