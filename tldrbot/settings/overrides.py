"""Reading a moderator's file, wiki page or sidebar block."""

from tldrbot.settings.community import CommunitySettings
from tldrbot.settings.document import read_document, split_lines
from tldrbot.settings.markdown import settings_lines
from tldrbot.settings.problems import validate
from tldrbot.settings.repair import as_yaml, is_setting


def parse_overrides(text: str) -> dict[str, object]:
    """The keys that `text` sets, as JSON values: a layer for `effective_settings`.

    Raises SettingsError with the line of each problem and a suggestion.
    """
    lines = settings_lines(split_lines(text), is_setting)
    settings = validate(CommunitySettings, read_document(as_yaml(lines)))
    return settings.model_dump(mode="json", exclude_unset=True)
