"""The operator's settings: one file, and the environment over it."""

import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field, ValidationInfo, create_model, field_validator

from tldrbot.errors import SettingsError
from tldrbot.settings.community import Ceilings, CommunitySettings
from tldrbot.settings.document import read_document, split_lines
from tldrbot.settings.environment import apply_environment
from tldrbot.settings.files import read_settings_file
from tldrbot.settings.logins import needs_secrets
from tldrbot.settings.model import ModelSettings
from tldrbot.settings.problems import Section, validate
from tldrbot.settings.scalars import NO, one_of, text, whole_number
from tldrbot.settings.sections import (
    CorpusSettings,
    Delay,
    FetchSettings,
    Seconds,
    SummonsSettings,
    WebSettings,
)
from tldrbot.text import one_line

# Only the indentation and the gap after the key: the value may be a password.
_LAYOUT = re.compile(r"^\s*(?:[\w-]+:\s+)?")


def _path(value: object, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    if not text(value).strip():
        raise ValueError("is empty; write a path, or remove the key")
    try:
        return (folder / Path(text(value)).expanduser()).resolve()
    except (OSError, RuntimeError, ValueError):
        raise ValueError("is not a usable path; check its spelling and any links in it") from None


AbsolutePath = Annotated[Path, BeforeValidator(_path), Field(validate_default=True)]


class OperatorSettings(Section):
    """Loading adds a section for each forum's login, so that the settings know no forum."""

    database: AbsolutePath = Path("tldrbot.db")
    communities: AbsolutePath = Path("communities")
    poll_seconds: Seconds = 30.0
    resend_after_seconds: Delay = 120.0
    # A post's outcome must outlast the greatest max_post_age_minutes, or it is answered again.
    keep_outcomes_days: Annotated[int, whole_number(8, 36_500)] = 30
    log_format: Annotated[Literal["text", "json"], one_of("text", "json")] = "text"
    fetch: FetchSettings = FetchSettings()
    corpus: CorpusSettings = CorpusSettings()
    model: ModelSettings = ModelSettings()
    web: WebSettings = WebSettings()
    summons: SummonsSettings = SummonsSettings()
    defaults: CommunitySettings = CommunitySettings()
    ceilings: Ceilings = Ceilings()

    @property
    def logins(self) -> dict[str, Section]:
        """Those that are set up, by the forum's name."""
        forums = [name for name in type(self).model_fields if name not in _COMMON_KEYS]
        return {name: login for name in forums if (login := getattr(self, name))}


_COMMON_KEYS = frozenset(OperatorSettings.model_fields)
Logins = Mapping[str, type[Section]]  # Each forum's name, and the model of its login.


def with_logins(forums: Logins) -> type[OperatorSettings]:
    """The settings with a section for each of these forums."""
    return _with_logins(**forums)


@cache  # Settings are equal only if they are of one class.
def _with_logins(**forums: type[Section]) -> type[OperatorSettings]:
    def only_if_used(section: object, info: ValidationInfo) -> object:
        if not needs_secrets(info, info.field_name):
            return None
        if not isinstance(section, dict):
            return section
        known = forums[str(info.field_name)].model_fields
        given = {key: value for key, value in section.items() if value or key not in known}
        # A switch that is off, as in the starter file, does not make a login.
        off = [key for key in known if known[key].default is False]
        given = {k: v for k, v in given.items() if k not in off or str(v).lower() not in NO}
        return given or None

    sections: dict[str, Any] = {name: (login | None, None) for name, login in forums.items()}
    validators: dict[str, Any] = {"used": field_validator(*forums, mode="before")(only_if_used)}
    return create_model(
        "OperatorSettings", __base__=OperatorSettings, __validators__=validators, **sections
    )


Login = TypeVar("Login", bound=Section)


def load_operator_settings(
    path: Path | None,
    environ: Mapping[str, str] = os.environ,
    *,
    forums: Logins,
    logins: bool = True,
) -> OperatorSettings:
    """Without a `path`, the defaults and the environment, relative to the working folder.

    With `logins=False` no secret is required, and there are no logins.
    """
    return _load(with_logins(forums), path, environ, secrets=(*forums, "web") if logins else ())


def load_login(
    path: Path | None,
    forum: str,
    model: type[Login],
    environ: Mapping[str, str] = os.environ,
    *,
    forums: Logins,
) -> Login | None:
    """One forum's section as `model`, for a command that needs only a part of the login."""
    settings = _load(with_logins({**forums, forum: model}), path, environ, secrets=(forum,))
    login = settings.logins.get(forum)
    return login if isinstance(login, model) else None


def _load(
    model: type[OperatorSettings],
    path: Path | None,
    environ: Mapping[str, str],
    *,
    secrets: tuple[str, ...],
) -> OperatorSettings:
    if path and not os.path.lexists(path):
        advice = "name yours with --config, or write one with `tldrbot init`"
        raise SettingsError(one_line(f"{path}: no such file; {advice}"))
    lines = split_lines(read_settings_file(path)) if path else []
    context = {"folder": path.absolute().parent if path else Path.cwd(), "secrets": secrets}
    try:
        document = read_document("\n".join(_LAYOUT.sub(_plain_spaces, line) for line in lines))
        apply_environment(document, environ, model)
        return validate(model, document, context=context)
    except SettingsError as error:
        raise SettingsError(one_line(f"{path}: {error}" if path else str(error))) from None


def _plain_spaces(match: re.Match[str]) -> str:
    return re.sub(r"\s", " ", match[0].expandtabs(4))
