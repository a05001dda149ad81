# For `promtool test rules`. Each rule gets a series that must fire it, and most a near miss.
rule_files: [../../deploy/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="tldrbot"}', values: 1x120 0x10}
      - {series: tldrbot_healthy, values: 1x60 0x2 1x56 0x10}
      - {series: tldrbot_warnings, values: 1x50 0x10 2x70}
      - {series: tldrbot_paused, values: 1x90 0x40}
      - {series: 'tldrbot_queue_depth{forum="reddit"}', values: 150x130}
      - {series: 'tldrbot_rate_limited{forum="reddit"}', values: 0x60 1x70}
      - {series: 'tldrbot_outcomes_total{forum="reddit",outcome="failed"}', values: 0x60 0+9x70}
      - {series: 'tldrbot_outcomes_total{forum="reddit",outcome="replied"}', values: 0+2x130}
      - {series: 'tldrbot_outcomes_total{forum="lemmy",outcome="failed"}', values: 0+0.1x130}
      - {series: 'tldrbot_communities{forum="reddit",state="disabled"}', values: 1x130}
      - {series: 'tldrbot_communities{forum="reddit",state="banned"}', values: _x60 1x70}
    promql_expr_test:
      - expr: count by (alertname, forum) (ALERTS{alertstate="firing"})
        eval_time: 63m
        exp_samples: []
      - expr: count by (alertname, forum) (ALERTS{alertstate="firing"})
        eval_time: 130m
        exp_samples:
          - {labels: '{alertname="TldrbotDown"}', value: 1}
          - {labels: '{alertname="TldrbotUnhealthy"}', value: 1}
          - {labels: '{alertname="TldrbotWarnings"}', value: 1}
          - {labels: '{alertname="TldrbotPostsFailing",forum="reddit"}', value: 1}
          - {labels: '{alertname="TldrbotQueueLong",forum="reddit"}', value: 1}
          - {labels: '{alertname="TldrbotRateLimited",forum="reddit"}', value: 1}
          - {labels: '{alertname="TldrbotCommunityClosed",forum="reddit"}', value: 1}
