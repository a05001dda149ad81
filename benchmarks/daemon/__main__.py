"""`python -m benchmarks.daemon [SCENARIO [--SIZE N]...]`. Without a scenario, all run in full."""

import argparse
import inspect
import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.daemon import growth, load
from benchmarks.daemon.harness import Figures
from tests.daemon.stage import Stage

SCENARIOS: list[Callable[..., Figures]] = [
    load.pages,
    load.chaos,
    load.throughput,
    load.quota,
    load.stop,
    growth.backlog,
    growth.soak,
    growth.corpus,
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.daemon")
    parser.set_defaults(scenarios=SCENARIOS)
    commands = parser.add_subparsers()
    for scenario in SCENARIOS:
        command = commands.add_parser(scenario.__name__, help=scenario.__doc__)
        command.set_defaults(scenarios=[scenario])
        for size in list(inspect.signature(scenario).parameters.values())[1:]:
            flag = f"--{size.name.replace('_', '-')}"
            command.add_argument(flag, type=int, default=size.default, help="default: %(default)s")
    sizes = vars(parser.parse_args())
    for scenario in sizes.pop("scenarios"):
        with TemporaryDirectory() as folder, Stage(Path(folder)) as stage:
            print(scenario.__name__, json.dumps(scenario(stage, **sizes), indent=2), flush=True)


if __name__ == "__main__":
    main()
