import re
from pathlib import Path

import requests

from tests.deploy.helper import DEPLOY, ROOT, run_tool

RULES = DEPLOY / "alerts.yaml"


def test_the_rules_are_valid_and_fire_when_they_should():
    assert "SUCCESS" in run_tool("promtool", "check", "rules", RULES)
    assert "SUCCESS" in run_tool(
        "promtool", "test", "rules", Path(__file__).with_name("alert_cases.yaml")
    )


def test_the_rules_and_the_manual_name_the_metrics_that_the_daemon_has(demo):
    answer = requests.get(demo.url + "metrics", auth=("", "a-long-enough-secret"), timeout=20)
    served = set(re.findall(r"^# TYPE (\w+)", answer.text, re.MULTILINE))
    served -= {name for name in served if name.endswith("_created")}
    alerted, documented = (
        set(re.findall(r"\btldrbot_\w+", file.read_text()))
        for file in (RULES, ROOT / "docs/monitoring.md")
    )
    assert alerted
    assert alerted <= served == documented
