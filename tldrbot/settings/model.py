"""The operator's settings for the language model's server."""

from typing import Annotated

from pydantic import BeforeValidator

from tldrbot.settings.logins import Secret, Word
from tldrbot.settings.problems import Section
from tldrbot.settings.scalars import whole_number
from tldrbot.settings.sections import Seconds


class ModelSettings(Section):
    url: Word = ""
    name: Word = ""
    key: Annotated[Secret | None, BeforeValidator(lambda key: key or None)] = None
    timeout_seconds: Seconds = 60.0
    max_requests_per_day: Annotated[int, whole_number(0, 1_000_000_000)] = 2000
