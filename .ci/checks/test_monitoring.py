"""`/metrics`, as Prometheus's own `promtool` judges it, and the Grafana dashboard and manual that use it."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from lambeer import PATIENCE_S, ROOT, hosted, tool, wait_until, with_script

DASHBOARD = json.loads((ROOT / "deploy/grafana.json").read_text())
QUERIES: list[str] = [target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]]

# Prometheus adds these when it scrapes.
TARGET_LABELS = {"instance", "job"}


@pytest.fixture(scope="module")
def metrics(tmp_path_factory: pytest.TempPathFactory) -> str:
    # A script and a webhook have metrics of their own. Nobody is sanctioned, so the webhook is never called.
    folder = with_script(tmp_path_factory.mktemp("metrics"), "print('hello')")
    webhook = ("--set=webhooks.a.url=http://127.0.0.1:1/", "--set=webhooks.a.kinds=sanction")
    with hosted(*webhook, folder=folder) as server:
        server.join("Alice")
        wait_until(lambda: server.json("save")["saved"], "the world is saved")
        wait_until(lambda: "\nlambeer_players 1\n" in server.get("/metrics"), "Alice is counted")
        return server.get("/metrics")


def promtool(*arguments: str, given: str = "") -> str:
    command = [tool("promtool"), *arguments]
    run = subprocess.run(command, input=given, capture_output=True, text=True, timeout=PATIENCE_S)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout + run.stderr


def test_promtool_has_no_complaint(metrics: str) -> None:
    assert promtool("check", "metrics", given=metrics) == ""


def test_promtool_parses_every_query(tmp_path: Path) -> None:
    rules = [
        {"record": f"query:{number}", "expr": query.replace("$__rate_interval", "1m")}
        for number, query in enumerate(QUERIES)
    ]
    file = tmp_path / "rules.json"
    file.write_text(json.dumps({"groups": [{"name": "dashboard", "rules": rules}]}))
    assert f"SUCCESS: {len(QUERIES)} rules found" in promtool("check", "rules", str(file))


def test_every_query_finds_its_series(metrics: str) -> None:
    for query in QUERIES:
        selectors = re.findall(r"(\w+)\{(.*?)\}", query)
        assert selectors, query
        assert len(selectors) == len(re.findall(r"\b(?:lambeer|process)_", query)), f"{query}: no selector"
        grouped = {label for labels in re.findall(r"by \((.*?)\)", query) for label in labels.split(", ")}
        for name, matchers in selectors:
            wanted = re.findall(r'\w+="[^"]*"', matchers) + [
                f'{label}="' for label in grouped - TARGET_LABELS
            ]
            series = re.findall(rf"^{name}[{{ ].*", metrics, re.MULTILINE)
            assert any(all(label in line for label in wanted) for line in series), f"{name} {wanted}"


def test_the_manual_lists_every_metric(metrics: str) -> None:
    listed = re.findall(
        r"^\| `(\w+)\S*` \| (\w+) \|", (ROOT / "docs/hosts/deploy.md").read_text(), re.MULTILINE
    )
    assert sorted(listed) == sorted(re.findall(r"^# TYPE (\w+) (\w+)", metrics, re.MULTILINE))
