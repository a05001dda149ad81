"""The operator's settings: one file, and the environment over it."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field, ValidationInfo, create_model, field_validator

from tldrbot.errors import SettingsError
from tldrbot.forums.registry import FORUMS
from tldrbot.settings.community import Ceilings, CommunitySettings
from tldrbot.settings.document import read_document, split_lines
from tldrbot.settings.environment import apply_environment
from tldrbot.settings.files import read_settings_file
from tldrbot.settings.logins import needs_secrets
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


class _Common(Section):
    database: AbsolutePath = Path("tldrbot.db")
    communities: AbsolutePath = Path("communities")
    poll_seconds: Seconds = 30.0
    resend_after_seconds: Delay = 120.0
    # A post's outcome must outlast the greatest max_post_age_minutes, or it is answered again.
    keep_outcomes_days: Annotated[int, whole_number(8, 36_500)] = 30
    log_format: Annotated[Literal["text", "json"], one_of("text", "json")] = "text"
    fetch: FetchSettings = FetchSettings()
    corpus: CorpusSettings = CorpusSettings()
    web: WebSettings = WebSettings()
    summons: SummonsSettings = SummonsSettings()
    defaults: CommunitySettings = CommunitySettings()
    ceilings: Ceilings = Ceilings()

    @property
    def logins(self) -> dict[str, Section]:
        """Those that are set up, by the forum's name."""
        return {name: login for name in FORUMS if (login := getattr(self, name))}

    @field_validator(*FORUMS, mode="before", check_fields=False)
    @classmethod
    def _only_if_used(cls, section: object, info: ValidationInfo) -> object:
        if not needs_secrets(info, info.field_name):
            return None
        if not isinstance(section, dict):
            return section
        known = cls.sections()[str(info.field_name)].model_fields
        given = {key: value for key, value in section.items() if value or key not in known}
        # A switch that is off, as in the starter file, does not make a login.
        off = [key for key in known if known[key].default is False]
        given = {k: v for k, v in given.items() if k not in off or str(v).lower() not in NO}
        return given or None


def _with_logins(**replaced: type[Section]) -> type[_Common]:
    """The settings with a section for each registered forum."""
    logins = {name: kind.login for name, kind in FORUMS.items()} | replaced
    sections: dict[str, Any] = {name: (login | None, None) for name, login in logins.items()}
    return create_model("OperatorSettings", __base__=_Common, __module__=__name__, **sections)


if TYPE_CHECKING:
    OperatorSettings = _Common
else:
    OperatorSettings = _with_logins()

Login = TypeVar("Login", bound=Section)


def load_operator_settings(
    path: Path | None, environ: Mapping[str, str] = os.environ, *, logins: bool = True
) -> OperatorSettings:
    """Without a `path`, the defaults and the environment, relative to the working folder.

    With `logins=False` no secret is required, and there are no logins.
    """
    return _load(OperatorSettings, path, environ, secrets=(*FORUMS, "web") if logins else ())


def load_login(
    path: Path | None, forum: str, model: type[Login], environ: Mapping[str, str] = os.environ
) -> Login | None:
    """One forum's section as `model`, for a command that needs only a part of the login."""
    settings = _load(_with_logins(**{forum: model}), path, environ, secrets=(forum,))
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
