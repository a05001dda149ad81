"""The moderators' commands on drafts: `drafts`, `approve` and `reject`, and any with an id."""

from dataclasses import dataclass
from typing import cast

from tldrbot.bot.commands import actions, table
from tldrbot.bot.commands.answers import Answer, Answers
from tldrbot.bot.commands.letters import Letter
from tldrbot.bot.commands.orders import Order
from tldrbot.bot.commands.permissions import Permissions
from tldrbot.bot.communities.registry import CommunityRegistry
from tldrbot.bot.context import Services
from tldrbot.bot.pipeline import notices, review
from tldrbot.bot.pipeline.corrections import NothingToRedo
from tldrbot.bot.pipeline.outcomes import Outcomes
from tldrbot.drafting.comment import with_line
from tldrbot.drafting.request import Venue, request_for
from tldrbot.drafting.steps import Steps, finish, result_of
from tldrbot.drafting.trimming import trimmed_comment
from tldrbot.errors import ReadFailed, Skip
from tldrbot.store.entries import Entry, State
from tldrbot.store.forum_status import ForumStatus
from tldrbot.store.inbox import InboxRecords, team_of
from tldrbot.store.ledger import Ledger
from tldrbot.values import Method

# The forum's thread waits this long for the page, so that the moderator gets a definite answer.
_TRIMMING_SECONDS = 15
_MOST_NAMED = 50


@dataclass(frozen=True, kw_only=True)
class DraftCommands:
    services: Services
    ledger: Ledger
    records: InboxRecords
    communities: CommunityRegistry
    permissions: Permissions
    outcomes: Outcomes
    answers: Answers
    status: ForumStatus

    def show(self, letter: Letter, order: Order) -> list[Answer]:
        """As many as fit in one message: the oldest of those that the sender has not seen."""
        waiting = self._waiting(letter, order)
        if not waiting:
            return [self.answers.refusal("No draft waits in a community that you moderate.")]
        seen = self._seen(letter, waiting)
        waiting.sort(key=lambda draft: draft.draft_id in seen)

        def closing(count: int) -> str:
            more = " Decide on these, then send `drafts` for more." if count < len(waiting) else ""
            covered = len(seen | {draft.draft_id for draft in waiting[:count]})
            return self.answers.done(
                f"That is {count} of {len(waiting)} waiting. `approve all` covers the {covered}"
                f" that I have sent you so far.{more}"
            ).markup

        markup, shown = notices.listing(self.outcomes.markdown, waiting, closing=closing)
        return [Answer(markup, shows=[draft.draft_id for draft in shown])]

    def decide(self, letter: Letter, order: Order) -> list[Answer]:
        if order.is_for_all:
            return self._decide_all(letter, order)
        ids = order.drafts or tuple(letter.named_drafts)
        if not order.drafts and len(ids) != 1:
            usage = f"{order.command.name} ID"
            text = f"Which draft do you mean? I did nothing. Write `{usage}`, with the draft's id."
            return [self.answers.refusal(text)]
        return [self._decide_on(letter, order, draft_id) for draft_id in dict.fromkeys(ids)]

    def _decide_on(self, letter: Letter, order: Order, draft_id: str) -> Answer:
        draft = self.ledger.draft(draft_id)
        if draft is None or not self.permissions.is_moderator(letter.message, draft.community):
            text = f"No draft {draft_id} waits in a community that you moderate, so I did nothing."
            return self.answers.refusal(text)
        self.records.forget_sent(review.NOTICE, draft.community)
        try:
            return self.answers.done(self._carry_out(order, draft))
        except (review.NotWaiting, NothingToRedo) as error:
            is_posted = draft.state in (State.SENDING, State.REPLIED, State.CORRECTED)
            advice = f" To take the comment down, send `delete {draft_id}`." if is_posted else ""
            return self.answers.refusal(f"{error}{advice}")

    def _carry_out(self, order: Order, draft: Entry) -> str:
        ledger, clock = self.ledger, self.services.clock
        is_unsent = draft.state in (State.REVIEW, State.READY)
        if order.command is table.DELETE and not (is_unsent and draft.kind != "correction"):
            return actions.delete(ledger, draft.post_id, asked_by="moderator")
        if order.command in (table.REJECT, table.DELETE):
            return actions.reject(self.outcomes, draft)
        struck = actions.hashes_of(order.without, draft.quoted.split())
        if order.command is table.REDO:
            return actions.redo(ledger, clock, draft.post_id, asked_by="moderator", without=struck)
        done = (
            self._approve_less(draft, struck) if struck else actions.approve(ledger, clock, draft)
        )
        return f"{done}{self._obstacle(draft.community)}"

    def _approve_less(self, draft: Entry, struck: list[str]) -> str:
        """Approve what is left if it is honest, and otherwise have a new draft written."""
        review.check_open(draft, self.services.clock)
        left_out = " ".join(sorted({*draft.left_out.split(), *struck}))
        kept = [each for each in draft.quoted.split() if each not in struck]
        try:
            if not kept:
                raise Skip("nothing-left", "No sentence would be left.")
            body = finish(self._trimmed(draft, struck), seconds=_TRIMMING_SECONDS)
        except (Skip, ReadFailed, TimeoutError) as error:
            is_judged = isinstance(error, Skip) and error.reason in ("unsure", "nothing-left")
            why = cast(Skip, error).detail if is_judged else "I could not read the page again."
            self.ledger.start_over(draft, left_out=left_out)
            return (
                f"I did not post the rest of draft {draft.draft_id}, because it might mislead."
                f" {why.replace('`', '')} I am writing a new draft without what you struck out."
            )
        review.approve(
            self.ledger,
            self.services.clock,
            draft,
            body=body,
            quoted=" ".join(kept),
            left_out=left_out,
        )
        return f"Draft {draft.draft_id} is approved, less what you struck out."

    def _trimmed(self, draft: Entry, struck: list[str]) -> Steps[str]:
        if draft.post is None:
            raise Skip("deleted")
        venue = Venue(
            settings=self.communities.settings(draft.community),
            markdown=self.outcomes.markdown,
            account=self.status.record.account,
        )
        request = request_for(draft.post, venue, now=draft.held_at or 0)
        source = yield from self.services.drafter.read(request)
        job = self.services.workers.submit(
            trimmed_comment,
            request,
            source.article,
            shown=with_line(draft.body, "", in_place_of=draft.related_line),
            quoted=draft.quoted.split(),
            struck=struck,
            by=cast(Method, draft.chosen_by),
        )
        return with_line((yield from result_of(job)), draft.related_line)

    def _decide_all(self, letter: Letter, order: Order) -> list[Answer]:
        """If the message quotes drafts, "all" means those."""
        waiting = self._waiting(letter, order)
        unknown = [each for each in order.drafts if self.ledger.draft(each) is None]
        if unknown:
            return [self.answers.refusal(f"I know no draft {unknown[0]}, so I did nothing.")]
        seen = self._seen(letter, waiting)
        meant = (letter.quoted_drafts or seen) & (seen - set(order.drafts))
        decided = []
        for draft in (each for each in waiting if each.draft_id in meant):
            if not self._decide_on(letter, order, draft.draft_id).is_refusal:
                decided.append(draft)
        left = len(waiting) - len(decided)
        rest = f" Still waiting: {left}. Send `drafts` to see them." if left else ""
        if not decided:
            text = f"No draft waits that I had sent you when you wrote, so I did nothing.{rest}"
            return [self.answers.refusal(text)]
        verb = "approved" if order.command is table.APPROVE else "rejected"
        ids = ", ".join(draft.draft_id for draft in decided[:_MOST_NAMED])
        more = f" and {len(decided) - _MOST_NAMED} more" if len(decided) > _MOST_NAMED else ""
        names = sorted({draft.community for draft in decided if verb == "approved"})
        obstacles = "".join(map(self._obstacle, names))
        return [self.answers.done(f"I have {verb} {ids}{more}.{rest}{obstacles}")]

    def _waiting(self, letter: Letter, order: Order) -> list[Entry]:
        """The drafts in the sender's communities, or in those named, oldest first."""
        names = self.ledger.communities_with(State.REVIEW)
        if order.communities:
            names = list(set(map(self.communities.named, order.communities)).intersection(names))
        own = self.permissions.moderated_by(letter.message, names)
        drafts = [each for each in self.ledger.in_state(State.REVIEW) if each.community in own]
        return sorted((each for each in drafts if each.post), key=lambda each: each.held_at or 0)

    def _seen(self, letter: Letter, drafts: list[Entry]) -> set[str]:
        """The ids of those drafts that had gone to the sender when the message was written."""
        message = letter.message
        readers = {message.author or "", *(team_of(draft.community) for draft in drafts)}
        shown = {each for to in readers for each in self.records.shown(to=to, by=message.created)}
        return shown & {draft.draft_id for draft in drafts}

    def _obstacle(self, community: str) -> str:
        hold = self.communities.hold(community)
        return f" But I post nothing in {community} for now ({hold.reason})." if hold else ""
