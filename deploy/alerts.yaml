# Prometheus alert rules. They expect the scrape job to be named tldrbot.
groups:
  - name: tldrbot
    rules:
      - alert: TldrbotDown
        expr: up{job="tldrbot"} == 0 or absent(up{job="tldrbot"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: tldrbot is not running, or cannot be scraped. Read its log.

      - alert: TldrbotUnhealthy
        expr: tldrbot_healthy == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Polling has stalled, replies keep failing or a login is refused. See /healthz.

      - alert: TldrbotWarnings
        expr: tldrbot_warnings > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: Something fails, is held back or awaits the operator. See the status page.

      - alert: TldrbotPostsFailing
        expr: >-
          sum without (outcome, reason) (increase(tldrbot_outcomes_total{outcome="failed"}[1h]))
          > clamp_min(
            sum without (outcome, reason) (increase(tldrbot_outcomes_total[1h])) / 2, 10
          )
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Most posts on {{ $labels.forum }} fail. The status page has the reasons.

      - alert: TldrbotQueueLong
        expr: tldrbot_queue_depth > 100 unless ignoring (forum) tldrbot_paused == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Posts on {{ $labels.forum }} wait, and may grow too old to answer.

      - alert: TldrbotRateLimited
        expr: avg_over_time(tldrbot_rate_limited[1h]) > 0.5
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The rate limit on {{ $labels.forum }} holds replies back most of the time.

      - alert: TldrbotCommunityClosed
        expr: tldrbot_communities{state!~"active|paused|disabled"} > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: A community on {{ $labels.forum }} is in the state {{ $labels.state }}.
