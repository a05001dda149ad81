"""Reading a settings file."""

from pathlib import Path

from tldrbot.errors import SettingsError
from tldrbot.settings.document import MAX_CHARACTERS
from tldrbot.text import one_line


def read_settings_file(path: Path) -> str:
    """The file's text. Errors start with its path."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    except UnicodeDecodeError:
        raise SettingsError(one_line(f"{path}: not UTF-8 text; save it as UTF-8")) from None
    if len(text) > MAX_CHARACTERS:
        message = f"{path}: longer than {MAX_CHARACTERS:,} characters; shorten it"
        raise SettingsError(one_line(message))
    return text


def unreadable(path: Path, error: OSError) -> SettingsError:
    message = f"{path}: cannot be read ({error.strerror}); check the path and its permissions"
    return SettingsError(one_line(message))
