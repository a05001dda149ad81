"""A message together with what the bot makes of it."""

from dataclasses import dataclass, replace

from tldrbot.bot.commands import table
from tldrbot.bot.commands.clauses import Writing, read_writing
from tldrbot.bot.commands.mentions import addressed_part, is_summons
from tldrbot.bot.commands.orders import IsCommunity, Order
from tldrbot.bot.commands.parse import Parsed, parse
from tldrbot.bot.commands.words import DRAFT_ID
from tldrbot.forums.values import Message


@dataclass(frozen=True, kw_only=True)
class Letter:
    """A message `is_old` if the bot may have dealt with it, and forgotten that long since."""

    message: Message
    writing: Writing
    parsed: Parsed
    is_old: bool

    @property
    def is_comment(self) -> bool:
        return self.message.kind != "private"

    @property
    def orders(self) -> list[Order]:
        """Of an old message, only the pauses and opt-outs, whose order in time is known."""
        lasting = (table.PAUSE, table.RESUME, table.OPT_OUT, table.OPT_IN)
        return [each for each in self.parsed.orders if not self.is_old or each.command in lasting]

    @property
    def own_words(self) -> str:
        return " ".join(word for clause in self.writing.clauses for word in clause.words)

    @property
    def quoted_drafts(self) -> set[str]:
        return set(DRAFT_ID.findall(self.writing.quoted))

    @property
    def named_drafts(self) -> set[str]:
        """Every id in its subject, its quotations and its own words."""
        own = DRAFT_ID.findall(f"{self.message.subject.casefold()} {self.own_words}")
        return {*own, *self.quoted_drafts}


def _parse_mention(writing: Writing, is_community: IsCommunity) -> Parsed:
    """In French, Spanish and Portuguese, "resume" asks for a summary."""
    parsed = parse(addressed_part(writing), is_community)
    orders = [
        each
        for each in parsed.orders
        if each.command is not table.RESUME or any(map(is_community, each.communities))
    ]
    doubts = [each for each in parsed.doubts if each.command is not table.RESUME or each.targets]
    if is_summons(writing):
        # As in "summarize this, I cannot remove the adverts".
        doubts = [each for each in doubts if each.cause != "negation"]
    return replace(parsed, orders=orders, doubts=doubts)


def read_letter(
    message: Message, *, account: str, is_community: IsCommunity, is_old: bool
) -> Letter:
    writing = read_writing(message.body, account=account)
    is_mention = message.kind == "mention"
    parsed = _parse_mention(writing, is_community) if is_mention else parse(writing, is_community)
    # Later messages of a chat repeat its subject, after "re:".
    if message.subject and not message.subject.casefold().startswith("re:"):
        subject = parse(read_writing(message.subject, account=account), is_community)
        in_body = {order.command for order in parsed.orders}
        if not in_body or any(order.command not in in_body for order in subject.orders):
            whole = read_writing(f"{message.subject}\n{message.body}", account=account)
            parsed = parse(whole, is_community)
            # Under a subject that is a command, the body is usually meant for a person.
            parsed = replace(parsed, wants_a_person=parsed.wants_a_person or parsed.says_more)
    return Letter(message=message, writing=writing, parsed=parsed, is_old=is_old)
