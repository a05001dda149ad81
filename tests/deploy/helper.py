import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"


def run_tool(name, *arguments):
    """What the tool prints, if it succeeds. The test is skipped where the tool is missing."""
    if not shutil.which(name):
        pytest.skip(f"there is no {name} on PATH")
    done = subprocess.run([name, *arguments], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr
