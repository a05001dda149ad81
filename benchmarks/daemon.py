"""The daemon under load and faults: `python -m benchmarks.daemon SCENARIO...`, or none for all."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import daemon_load, daemon_soak
from tests.daemon.stage import Stage

SCENARIOS = {
    "pages": daemon_load.pages,
    "chaos": daemon_load.chaos,
    "throughput": daemon_load.throughput,
    "quota": daemon_load.quota,
    "stop": daemon_load.stop,
    "soak": daemon_soak.soak,
    "corpus": daemon_soak.full_corpus,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - SCENARIOS.keys():
        sys.exit(f"unknown scenario {unknown.pop()}; choose from {', '.join(SCENARIOS)}")
    for name in sys.argv[1:] or SCENARIOS:
        with TemporaryDirectory() as folder, Stage(Path(folder)) as stage:
            print(name, json.dumps(SCENARIOS[name](stage), indent=2), flush=True)
