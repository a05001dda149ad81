"""Putting past posts through the bot's rules, reader and workers as if each were new."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace

from tldrbot.bot.communities.files import Layer, file_layer
from tldrbot.bot.context import Services
from tldrbot.bot.retries import Retries
from tldrbot.bot.trial.history import History, Progress
from tldrbot.bot.trial.results import Trial, Verdict
from tldrbot.drafting import rules
from tldrbot.drafting.request import Draft, Venue, request_for
from tldrbot.drafting.steps import finish
from tldrbot.errors import ReadFailed, SettingsError, Skip
from tldrbot.forums.errors import CommunityClosed, Refused
from tldrbot.forums.protocol import Forum
from tldrbot.forums.values import Post
from tldrbot.reasons import Reason, Stage, reason_of
from tldrbot.settings.community import CommunitySettings, clamped_keys, effective_settings
from tldrbot.settings.overrides import parse_overrides
from tldrbot.store.communities import Communities
from tldrbot.store.entries import State
from tldrbot.store.inbox import InboxRecords

_READINGS_AT_ONCE = 32
_LONGEST_RETRY_SECONDS = 60
_HOUR = 3600
_DELAY_SECONDS = 30  # From a post to its comment, when nothing holds it back.
# The bot records this as `too-old`, which would puzzle the reader of a trial.
_HOURLY_CAP = Reason(
    "hourly-cap",
    Stage.RULES,
    "The community's hourly cap on comments held it back for too long.",
    setting="max_comments_per_hour",
)


def run_trial(
    services: Services,
    forum: Forum,
    community: str,
    *,
    days: float,
    proposed: Layer | None,
    progress: Progress,
) -> Trial:
    """`proposed` stands in for both the community's file and its page on the forum."""
    retries = Retries(services.clock, progress.tell, longest=_HOUR, outage_waits=(1, 4))
    history, notes = History(forum, retries, progress), list[str]()
    progress.show("Logging in")
    account = retries.ask(forum.log_in)
    if proposed is None:
        layers = _todays_layers(services, history, community, notes)
    else:
        layers = {"the proposed settings": proposed}
    settings = effective_settings(services.settings, *layers.values())
    if not settings.enabled:
        notes.append("The settings switch the bot off. The trial shows it switched on.")
    if lowered := clamped_keys(services.settings, *layers.values()):
        notes.append(f"The operator's ceilings lower {', '.join(lowered)}.")
    until = services.clock.now()
    since = until - days * 24 * _HOUR
    posts, gap = history.posts(community, since=since)
    opt_outs = InboxRecords(services.database, forum.name, services.clock)
    venue = Venue(settings=settings, markdown=forum.markdown, account=account)
    verdicts = _Replay(services, venue, opt_outs, progress).judge_all(posts)
    if passing := sum(verdict.retry_after is not None for verdict in verdicts):
        notes.append(f"{passing} link(s) failed in a way that may pass. The bot tries those again.")
    return Trial(
        forum=forum.name,
        community=community,
        since=since,
        until=until,
        settings=settings,
        settings_source=" and ".join(filter(layers.get, layers)) or "the default settings",
        verdicts=list(_within_hourly_cap(verdicts, settings))[::-1],
        gap=gap,
        notes=notes,
    )


def _todays_layers(
    services: Services, history: History, community: str, notes: list[str]
) -> dict[str, Layer]:
    """By where they come from. As in the bot, a page that cannot be used keeps the last good."""
    forum = history.forum
    layers = {"the community's file": file_layer(services.settings, forum.name, community) or {}}
    try:
        page = history.retries.ask(lambda: forum.settings_page(community))
        if page is None:
            return layers
        if page.trusted:
            return layers | {page.place: parse_overrides(page.text)}
        problem = "their last editor is not a moderator"
    except (CommunityClosed, Refused, SettingsError) as error:
        problem = str(error)
    notes.append(f"The settings on the forum were not used: {problem}")
    record = Communities(services.database).of(forum.name).get(community)
    return layers | {"the forum's last good settings": (record and record.page_settings) or {}}


@dataclass(frozen=True)
class _Replay:
    services: Services
    venue: Venue
    opt_outs: InboxRecords
    progress: Progress

    def judge_all(self, posts: list[Post]) -> list[Verdict]:
        """In the order given. A link that failed for the moment gets a second try at the end."""
        verdicts = self._judge_each(posts, "Reading posts")
        waits = {
            verdict.post: verdict.retry_after
            for verdict in verdicts.values()
            if verdict.retry_after is not None and verdict.retry_after <= _LONGEST_RETRY_SECONDS
        }
        if waits:
            self.progress.show("Waiting to try links again", 0, len(waits))
            self.services.clock.sleep(max(waits.values()))
            verdicts |= self._judge_each(list(waits), "Trying links again")
        return [verdicts[post.id] for post in posts]

    def _judge_each(self, posts: list[Post], activity: str) -> dict[str, Verdict]:
        verdicts: dict[str, Verdict] = {}
        self.progress.show(activity, 0, len(posts))
        threads = ThreadPoolExecutor(_READINGS_AT_ONCE)
        try:
            for future in as_completed([threads.submit(self._judge, post) for post in posts]):
                verdict = future.result()
                verdicts[verdict.post.id] = verdict
                self.progress.show(activity, len(verdicts), len(posts))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for the rest.
        return verdicts

    def _judge(self, post: Post) -> Verdict:
        try:
            self._check(post)
            draft = self._draft(post)
            is_held = rules.needs_review(draft.summary.confidence, self.venue.settings)
        except Skip as skip:
            return Verdict(post, State.SKIPPED, None, reason_of(skip.reason), skip.detail)
        except ReadFailed as failure:
            reason = reason_of(failure.reason)
            return Verdict(post, State.FAILED, None, reason, failure.detail, failure.retry_after)
        return Verdict(post, State.REVIEW if is_held else State.REPLIED, draft)

    def _check(self, post: Post) -> None:
        rules.check_open(replace(post, archived=False))  # Only its age archives a post.
        rules.check_post(post, self.venue.settings)
        if self.opt_outs.has_opted_out(post.author):
            raise Skip("opted-out")

    def _draft(self, post: Post) -> Draft:
        # The corpus does not count the article, so that no result depends on the order of reading.
        drafter, request = self.services.drafter, request_for(post, self.venue, now=post.created)
        return finish(drafter.write(request, finish(drafter.read(request)).article))


def _within_hourly_cap(
    oldest_first: Iterable[Verdict], settings: CommunitySettings
) -> Iterator[Verdict]:
    """A comment waits for a free place in the hour, until its post is too old."""
    cap, sent_at = settings.max_comments_per_hour, list[float]()
    for verdict in oldest_first:
        created = verdict.post.created
        turn = max(created, sent_at[-cap] + _HOUR) if len(sent_at) >= cap else created
        if verdict.outcome is not State.REPLIED:
            yield verdict
        elif turn - created < settings.max_post_age_minutes * 60 - _DELAY_SECONDS:
            sent_at.append(turn)
            yield verdict
        else:
            yield Verdict(verdict.post, State.SKIPPED, None, _HOURLY_CAP, f"the cap is {cap}")
