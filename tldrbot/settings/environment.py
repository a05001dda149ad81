"""Settings from variables such as TLDRBOT_REDDIT__CLIENT_SECRET."""

import json
from collections.abc import Mapping

from tldrbot.errors import SettingsError
from tldrbot.settings.document import ParsedYaml
from tldrbot.settings.problems import Section
from tldrbot.text import one_line

PREFIX = "TLDRBOT_"


def variable_name(*keys: str) -> str:
    return PREFIX + "__".join(keys).upper()


def apply_environment(
    document: ParsedYaml, environ: Mapping[str, str], model: type[Section]
) -> None:
    """Put the variables' values over the document's. An empty variable counts as unset."""
    sections = model.sections()
    for variable, value in environ.items():
        first, _, key = variable[len(PREFIX) :].lower().partition("__")
        # Other names are passed over: containers and test rigs set TLDRBOT_ variables of their own.
        if not variable.upper().startswith(PREFIX) or not value or first not in model.model_fields:
            continue
        if bool(key) != (first in sections):
            example = [first, *list(sections[first].model_fields)[:1]] if not key else [first]
            raise SettingsError(
                one_line(f"{variable}: not a setting; name one, like {variable_name(*example)}")
            )
        location = (first, key) if key else (first,)
        # The file's lines no longer describe this value's entries.
        for stale in [known for known in document.origins if known[: len(location)] == location]:
            del document.origins[stale]
        document.origins[location] = variable
        if not key:
            document.values[first] = value
            continue
        section = document.values[first] = document.values.get(first) or {}
        if isinstance(section, dict):
            section[key] = _list(variable, value) if sections[first].is_list(key) else value


def _list(variable: str, value: str) -> object:
    if not value.lstrip().startswith("["):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        raise SettingsError(f'{variable}: not a JSON list; write ["a", "b"] or a,b') from None
