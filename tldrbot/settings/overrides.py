"""Reading a moderator's file, wiki page or sidebar block."""

import re

from tldrbot.settings.community import CommunitySettings
from tldrbot.settings.document import ParsedYaml, read_document, split_lines
from tldrbot.settings.markdown import settings_lines
from tldrbot.settings.problems import shown, validate
from tldrbot.settings.repair import as_yaml, is_setting

_WITH_PATH = re.compile(r"(?:https?:)?/*([^/]+/[^/].*)", re.IGNORECASE)


def parse_overrides(text: str) -> dict[str, object]:
    """The keys that `text` sets, as JSON values: a layer for `effective_settings`.

    Raises SettingsError with the line of each problem and a suggestion.
    """
    layer = validate(CommunitySettings, _document(text)).model_dump(mode="json", exclude_unset=True)
    # The layer is stored and read again, so it must pass in that form too.
    validate(CommunitySettings, ParsedYaml(layer))
    return layer


def advice_on(text: str) -> str:
    """For valid settings that list a path as a domain, which stands for its whole site."""
    values = _document(text).values
    for verb in ("deny", "allow"):
        listed = values.get(f"{verb}_domains")
        for item in listed if isinstance(listed, list) else [listed]:
            for entry in re.split(r"[\s,;]+", str(item)):
                if found := _WITH_PATH.fullmatch(entry):
                    pattern = shown(f"{found[1].rstrip('/*')}/*")
                    return (
                        f"{verb}_domains takes {shown(entry)} for its whole site; to {verb} only"
                        f" that part, list {pattern} in {verb}_urls instead"
                    )
    return ""


def _document(text: str) -> ParsedYaml:
    return read_document(as_yaml(settings_lines(split_lines(text), is_setting)))
