"""Ordinary writing, by kind. Each case gives the orders, then after "?" the doubts."""

import time

import pytest

from tldrbot.bot.commands.clauses import read_writing
from tldrbot.bot.commands.mentions import addressed_part, is_summons, verdict_of
from tldrbot.bot.commands.parse import parse

ACCOUNT = "tldrbot@lemmy.example"
BOT = f"@{ACCOUNT}"


def written(text):
    return read_writing(text, account=ACCOUNT)


def is_community(word):
    return word.rpartition("/")[2].lstrip("!").partition("@")[0] in ("news", "my_sub", "tech")


def meaning(writing):
    parsed = parse(writing, is_community)
    orders = [
        " ".join(
            [
                order.command.name,
                *["all"] * order.is_for_all,
                *order.drafts,
                *order.communities,
                *map(str, order.without),
            ]
        )
        for order in parsed.orders
    ]
    return "; ".join([*orders, *sorted({f"?{doubt.command.name}" for doubt in parsed.doubts})])


def cases(*pairs):
    return pytest.mark.parametrize(("text", "meant"), pairs)


@cases(
    ("Hi, pause news", "pause news"),
    ("hey tldrbot pause r/News.", "pause r/news"),
    ("reject ab1234 - too graphic", "reject ab1234"),
    ("Reject AB1234 way too graphic for us", "reject ab1234"),
    ("reject ab1234, no thanks", "reject ab1234"),
    ("reject ab1234, who would want to read about that?", "reject ab1234"),
    ("I can't approve this. Reject ab1234", "reject ab1234"),
    ("Delete this, it is misleading", "delete"),
    ("delete this its wrong", "delete"),
    ("This is not what the article says, so please take it down.", "delete"),
    ("Delete this, if you can", "delete"),
    ("Delete this, only the first sentence is true", "delete"),
    ("This is wrong please delete", "delete"),
    ("Please delete this misleading summary", "delete"),
    ("Delete this. If you keep this up I will ban you.", "delete"),
    ("Don't redo, just delete", "delete"),
    ("Looks good to me, approve ab1234\n\nThanks,\nAnn", "approve ab1234"),
    ("approve ab1234 looks good", "approve ab1234"),
    ("approve ab1234, no problems there", "approve ab1234"),
    ("Go ahead and approve ab1234", "approve ab1234"),
    ("approve ab1234\n-- \nNever delete what you can archive", "approve ab1234"),
    ("resume news, sorry for the pause", "resume news"),
    ("pause news until Monday", "pause news"),
    ("Please pause the bot in news for a few days", "pause news"),
    ("pause for now", "pause"),
    ("pause nws", "pause nws"),
    ("I'd like to opt out of your summaries", "opt out"),
    ("opt back in", "opt in"),
    ("What's the status of news?", "status news"),
    ("any drafts?", "drafts"),
)
def test_greetings_reasons_and_signatures_do_no_harm(text, meant):
    assert meaning(written(text)) == meant


@cases(
    ("!delete", "delete"),
    ('"Delete"', "delete"),
    ("**APPROVE** `ab1234`", "approve ab1234"),
    ('approve "ab1234"', "approve ab1234"),
    (f"[{BOT}](https://lemmy.example/u/tldrbot) delete", "delete"),
    ("u/tldrbot please resume my\\_sub, thanks", "resume my_sub"),
    ("!status [!news@a.example](https://a.example/c/news)", "status !news@a.example"),
    ("resume news@\u200ba.example:8536", "resume news@a.example:8536"),
    ("resume&#32;news@&#x200B;a.example", "resume news@a.example"),
    ("pause\r\nnews@a.example", "pause news@a.example"),
    ("optout", "opt out"),
    ("!opt-out", "opt out"),
    ("~~approve~~ reject ab1234", "reject ab1234"),
)
def test_markup_and_invisible_characters_do_no_harm(text, meant):
    assert meaning(written(text)) == meant


@cases(
    ("approve ab1234\napprove cd5678", "approve ab1234; approve cd5678"),
    ("1. approve ab1234\n2. reject cd5678 (dull)", "approve ab1234; reject cd5678"),
    ("approve ab1234 reject cd5678", "approve ab1234; reject cd5678"),
    ("approve ab1234 but reject cd5678", "approve ab1234; reject cd5678"),
    ("approve ab1234, cd5678 and ef9012", "approve ab1234 cd5678 ef9012"),
    ("approve:\n- ab1234\n- cd5678", "approve ab1234 cd5678"),
    ("ab1234: approve, cd5678: reject", "approve ab1234; reject cd5678"),
    ("Draft ab1234 is approved", "approve ab1234"),
    ("approve ab1234, cd5678 is bad", "approve ab1234"),
    ("approve ab1234\nShould I reject cd5678?", "approve ab1234; ?reject"),
    ("reject ab1234, approve the rest", "reject ab1234; approve all"),
    ("approve all except ab1234 and cd5678", "approve all ab1234 cd5678"),
    ("approve all, but not ab1234", "approve all ab1234"),
    ("approve all drafts in news", "approve all news"),
    ("pause news and tech", "pause news tech"),
    ("Redo without #1 and 3", "redo 1 3"),
    ("redo without 1-3", "redo 1 2 3"),
    ("redo without sentences 1 to 2, please", "redo 1 2"),
    ("redo w/o the second sentence, it is an advert", "redo 2"),
    ("redo without the last one", "redo -1"),
    ("approve ab1234. Leave out the last sentence", "approve ab1234 -1"),
    ("approve ab1234, but without 2", "approve ab1234 2"),
)
def test_lists_of_commands_and_of_arguments(text, meant):
    assert meaning(written(text)) == meant


@cases(
    ("Approve?", "?approve"),
    ("approve ab1234, or not?", "?approve"),
    ("Could you please pause news", "?pause"),
    ("why did you delete it?", "?delete"),
    ("do I approve ab1234", "?approve"),
    ("don't delete this", "?delete"),
    ("do not opt me out", "?opt out"),
    ("Whatever you do, don't\ndelete this", "?delete"),
    ("pause news for example.com links", "?pause"),
    ("no redo", "?redo"),
    ("Do not, under any circumstances, approve ab1234", "?approve"),
    ("approve ab1234 if Ann agrees", "?approve"),
    ("If it is wrong, delete it", "?delete"),
    ("Approve ab1234. Only if Ann agrees.", "?approve"),
    ("resume news tomorrow", "?resume"),
    ("On Monday, pause news", "?pause"),
    ("pause news at 5pm", "?pause"),
    ("Ann will read it and approve ab1234", "?approve"),
    ("Ann said: approve ab1234", "?approve"),
    ('She wrote "fine. Approve ab1234" to me', "?approve"),
    ("I approved ab1234", "?approve"),
    ("@ann, delete this", "?delete"),
    ("opt out doesn't work", "?opt out"),
    ("reject ab1234 was a mistake", "?reject"),
    ("The commands are redo, delete", "?delete; ?redo"),
)
def test_questions_negations_conditions_and_reports_never_act(text, meant):
    assert meaning(written(text)) == meant


@cases(
    ("approve ab1234. No wait, don't.", "?approve"),
    ("approve ab1234, sorry I meant cd5678", "?approve"),
    ("Approve ab1234. Don't post it yet", "?approve"),
    ("delete /s", "?delete"),
    ("delete this. Just kidding", "?delete"),
    ("reject ab1234. Actually approve ab1234", "?approve; ?reject"),
    ("approve ab1234. Actually, reject it", "reject; ?approve"),
    ("approve ab1234 but change the title", "?approve"),
    ("approve ab1234. The last sentence is an advert", "?approve"),
    ("The syntax is\napprove ab1234", "?approve"),
    ("approve ab1234\n\nRight?", "?approve"),
    ("Sure, approve all, what could go wrong", "?approve"),
    ("rejcet ab1234", "?reject"),
    ("approve ab1234 and cd5678 without 2", "?approve"),
    ("approve all except the gory one", "?approve"),
    ("approve all, ab1234 is bad", "?approve"),
    ("redo without", "?redo"),
    ("redo without the advert", "?redo"),
    ("delete sentence 2", "?delete"),
    ("remove this bot", "?delete"),
    ("opt out r/news", "?opt out"),
)
def test_second_thoughts_and_reservations_never_act(text, meant):
    assert meaning(written(text)) == meant


NOTICE = "Draft ab1234 for [A](https://a.example). Answer `approve ab1234` or `reject ab1234`."


@cases(
    (f"> {NOTICE}\n\nHm.", ""),
    (f"&gt; {NOTICE}\n\napprove", "approve"),
    (f"reject\n\n{NOTICE}\n\n> Quote.\n\nYou can also send `approve all`. I am a bot.", "reject"),
    ("Draft ab1234 is approved.\n\nI am a bot.", ""),
    ("opt inside", ""),
    ("deleted", ""),
    ("Thanks for the help", ""),
)
def test_what_is_quoted_or_echoed_is_not_said(text, meant):
    assert meaning(written(text)) == meant


@cases(
    (f"{BOT} delete", "delete"),
    (f"delete this {BOT}", "delete"),
    (f"Delete this, or I ban you. And stop calling {BOT} for nothing.", ""),
    (f"Can we please remove {BOT}?", "?delete"),
)
def test_in_a_mention_a_command_must_be_addressed_to_the_bot(text, meant):
    assert meaning(addressed_part(written(text))) == meant


@pytest.mark.parametrize(
    "text",
    [
        "{}",
        "{} please",
        "{}?",
        "Hey {}, can you?",
        "{} tl;dr",
        "Could you summarize this, {}? Thanks!",
        "Can {} give us a summary?",
        "This is too long, {}",
        "I can't open the site at work.\n\n{}",
        "{} what's this about?",
        "{} do your thing",
        "Paging {}",
        "{} kannst du das bitte zusammenfassen?",
        "{} un résumé, s'il te plaît",
        "{} ¿puedes resumir esto?",
        "{} fammi un riassunto per favore",
        "{} kun je dit samenvatten?",
        "{} resuma isso, por favor",
        "{} bitte",
        "{} kannst du es zusammenfassen?",
        "{} give me the summary",
    ],
)
def test_ways_of_asking_are_summonses(text):
    assert is_summons(written(text.format(BOT)))


@pytest.mark.parametrize(
    "text",
    [
        "Can we please ban {}?",
        "{} is useless",
        "{} summaries are terrible",
        "{} your summary is wrong",
        "I like the summaries from {}",
        "For a summary, just mention {}",
        "Thanks {}",
        "{} thanks for the summary",
        "Shut up, {}",
        "{} who runs you?",
        "{} how do you summarize things?",
        "{} please don't summarize this",
        "> {} please\n\nWhy do people do this?",
        "Who let this bot in?\n{}",
        "{} ist nutzlos",
        "{} posted a summary above",
        "{} can summarize it for you",
        "{} is useless. I want a real summary",
        "{} the summary missed the point",
        "@tldrbot@elsewhere.example please",
    ],
)
def test_talk_about_the_bot_is_no_summons(text):
    assert not is_summons(written(text.format(BOT)))


@cases(
    ("Good bot!", "good"),
    ("This summary is wrong… bad bot", "bad"),
    ("Not what it says. Very bad bot", "bad"),
    ("Not a good bot", ""),
    ("good bot?", ""),
    ("> bad bot\n\nI disagree", ""),
)
def test_a_verdict_counts_wherever_it_stands(text, meant):
    assert verdict_of(written(text)) == meant


@pytest.mark.parametrize("piece", ["a", "[", '"', "a, ", "approve. ", "ab1234, ", "a@", "1-", "~~"])
def test_the_longest_message_is_read_quickly(piece):
    started = time.process_time()
    writing = written(f"approve {BOT} {piece * (10_000 // len(piece))}")
    meaning(writing), is_summons(writing), verdict_of(writing)
    assert time.process_time() - started < 2
