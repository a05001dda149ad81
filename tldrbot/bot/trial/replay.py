"""A trial from start to end: find the settings, list the posts, judge them and add the notes."""

from collections import Counter
from collections.abc import Iterator

from tldrbot.bot.communities.files import Layer, file_layer
from tldrbot.bot.context import Services
from tldrbot.bot.retries import Retries
from tldrbot.bot.trial.history import History, Progress
from tldrbot.bot.trial.judging import Judge
from tldrbot.bot.trial.results import Trial, Verdict
from tldrbot.bot.trial.timeline import comments_kept
from tldrbot.drafting.request import Venue
from tldrbot.drafting.stories import LEAST_DOCUMENTS
from tldrbot.errors import SettingsError
from tldrbot.forums.errors import CommunityClosed, Refused, Unavailable
from tldrbot.forums.protocol import Forum
from tldrbot.settings.community import CommunitySettings, clamped_keys, effective_settings
from tldrbot.settings.model import NO_SERVER
from tldrbot.settings.overrides import parse_overrides
from tldrbot.store.communities import Communities
from tldrbot.store.corpus import CorpusSize
from tldrbot.values import Method

_HOUR = 3600


def run_trial(
    services: Services,
    forum: Forum,
    community: str,
    *,
    days: float,
    proposed: Layer | None,
    progress: Progress,
    compare: bool = False,
) -> Trial:
    """The database of `services` must be a copy, since the trial adds what it reads to it.

    `proposed` replaces both the community's file and its page on the forum. With `compare`, the
    language model is asked even if the community's method is another.
    """
    retries = Retries(services.clock, progress.tell, longest=_HOUR, outage_waits=(1, 4))
    history, notes = History(forum, retries, progress), list[str]()
    progress.show("Logging in")
    account = retries.ask(forum.log_in)
    if proposed is None:
        layers = _todays_layers(services, history, community, notes)
    else:
        layers = {"the proposed settings": proposed}
    settings = effective_settings(services.settings, *layers.values())
    if settings.method == "model" and not services.settings.model.url:
        raise SettingsError(NO_SERVER)
    notes += _notes_on_settings(services, settings, list(layers.values()))
    until = services.clock.now()
    since = until - days * 24 * _HOUR
    posts, gap = history.posts(community, since=since)

    corpus_before = services.corpus.sizes()
    other_method = _other_method(settings, compare=compare)
    judge = Judge(
        services,
        forum=forum.name,
        venue=Venue(settings=settings, markdown=forum.markdown, account=account),
        other_method=other_method,
        progress=progress,
    )
    verdicts = judge.judge_all(posts)
    notes += _notes_on_verdicts(verdicts, settings, corpus_before)
    if settings.method == "model":
        notes += _notes_on_model(verdicts)
    elif compare:
        notes += _notes_on_model([verdict.other for verdict in verdicts if verdict.other])
    return Trial(
        forum=forum.name,
        community=community,
        since=since,
        until=until,
        settings=settings,
        chosen_settings={key: value for layer in layers.values() for key, value in layer.items()},
        settings_source=" and ".join(filter(layers.get, layers)) or "the default settings",
        other_method=other_method,
        verdicts=verdicts[::-1],
        comments_kept=comments_kept(forum.name, settings, judge.candidates),
        gap=gap,
        notes=notes,
    )


def _other_method(settings: CommunitySettings, *, compare: bool) -> Method | None:
    """No text goes to the model unless the community or the operator asked for that."""
    if settings.method == "model":
        return "ranked"
    return "model" if compare else None


def _todays_layers(
    services: Services, history: History, community: str, notes: list[str]
) -> dict[str, Layer]:
    """By where they come from. If the page cannot be used, its last good settings are."""
    forum = history.forum
    layers = {"the community's file": file_layer(services.settings, forum.name, community) or {}}
    try:
        page = history.retries.ask(lambda: forum.settings_page(community))
        if page is None:
            return layers
        if page.trusted:
            return layers | {page.place: parse_overrides(page.text)}
        problem = "their last editor is not a moderator"
    except (CommunityClosed, Refused, SettingsError, Unavailable) as error:
        problem = str(error)
    notes.append(f"The settings on the forum were not used: {problem}")
    record = Communities(services.database).of(forum.name).get(community)
    return layers | {"the forum's last good settings": (record and record.page_settings) or {}}


def _notes_on_settings(
    services: Services, settings: CommunitySettings, layers: list[Layer]
) -> Iterator[str]:
    if not settings.enabled:
        yield "The settings switch the bot off. The trial shows it switched on."
    if lowered := clamped_keys(services.settings, *layers):
        yield f"The operator's ceilings lower {', '.join(lowered)}."
    if settings.min_comments:
        yield (
            "For min_comments the trial counts the comments that each post has today."
            " The bot waits for them for one day at most."
        )


def _notes_on_verdicts(
    verdicts: list[Verdict], settings: CommunitySettings, corpus: dict[str, CorpusSize]
) -> Iterator[str]:
    if passing := sum(verdict.may_pass for verdict in verdicts):
        yield f"{passing} link(s) failed in a way that may pass. The bot tries those again."
    languages = Counter(verdict.draft.language for verdict in verdicts if verdict.draft)
    if settings.related and languages.total() > 1:
        known = corpus.get(languages.most_common(1)[0][0])
        if known is None or known.documents < LEAST_DOCUMENTS:
            yield (
                f"The bot links related threads only after it has read {LEAST_DOCUMENTS} articles"
                " in their language. It had not yet, so the earliest comments have no such links."
            )


def _notes_on_model(by_model: list[Verdict]) -> Iterator[str]:
    drafts = filter(None, (verdict.draft or verdict.unsure_draft for verdict in by_model))
    if fallbacks := sum(draft.chosen.by != "model" for draft in drafts):
        yield (
            f"For {fallbacks} draft(s) the language model gave no usable answer, so the built-in"
            " method chose in its place."
        )
