import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.deploy.helper import DEPLOY, ROOT


def pins():
    """An option, a path or a comment after a pin is no requirement, and fails here."""
    lines = (DEPLOY / "requirements.txt").read_text().splitlines()
    return [Requirement(line) for line in lines if not line.startswith("#")]


def test_every_line_is_an_exact_version_from_no_particular_registry():
    assert all([each.operator for each in pin.specifier] == ["=="] for pin in pins())
    assert "://" not in (DEPLOY / "requirements.txt").read_text()


def test_every_dependency_is_pinned_within_its_range():
    versions = {canonicalize_name(pin.name): next(iter(pin.specifier)).version for pin in pins()}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for wanted in map(Requirement, project["dependencies"]):
        version = versions.get(canonicalize_name(wanted.name))
        assert version, f"{wanted.name} has no pin; see docs/architecture.md"
        assert version in wanted.specifier, wanted
