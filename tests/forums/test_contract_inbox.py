"""What every forum promises about the inbox."""

from tldrbot.sandbox.world import BOT, Letter


def test_each_kind_arrives_oldest_first(backend, forum, world, post):
    own = world.add_comment(post.id, BOT, "Summary")
    world.notify("private", "cy", body="opt out")
    world.clock.sleep(1)
    answer = world.add_comment(post.id, "bob", "delete", parent_id=own.id)
    world.clock.sleep(1)
    summons = world.add_comment(post.id, "ada", backend.mention)
    private, reply, mention = forum.inbox(since=0)
    assert (private.kind, private.author, private.body) == (
        "private",
        backend.user("cy"),
        "opt out",
    )
    assert (reply.kind, reply.comment_id, reply.parent_id) == ("reply", answer.id, own.id)
    assert (mention.kind, mention.comment_id, mention.parent_id) == ("mention", summons.id, None)
    assert (mention.post_id, mention.community) == (post.id, post.community)
    assert (mention.author, mention.created) == (backend.user("ada"), summons.created)
    assert len({private.id, reply.id, mention.id}) == 3


def test_a_reply_that_names_the_bot_is_a_reply(backend, forum, world, post):
    own = world.add_comment(post.id, BOT, "Summary")
    world.add_comment(post.id, "bob", f"{backend.mention} delete", parent_id=own.id)
    assert [message.kind for message in forum.inbox(since=0)] == ["reply"]


def test_reading_marks_nothing_until_asked(backend, forum, world, post):
    own = world.add_comment(post.id, BOT, "Summary")
    world.add_comment(post.id, "ada", backend.mention)
    world.add_comment(post.id, "bob", "Thanks", parent_id=own.id)
    world.notify("private", "cy", body="Hello")
    messages = forum.inbox(since=0)
    assert [notice.read for notice in world.inbox] == [False] * 3
    forum.mark_read(messages)
    assert [notice.read for notice in world.inbox] == [True] * 3
    assert forum.inbox(since=world.clock.now() + 1) == []


def test_a_summons_read_in_a_browser_is_still_seen(backend, forum, world, post):
    world.add_comment(post.id, "ada", backend.mention)
    [unread] = forum.inbox(since=0)
    world.inbox[0].read = True
    [read] = forum.inbox(since=unread.created - 1)
    assert (read.id, read.unread, unread.unread) == (unread.id, False, True)


def test_all_that_is_unread_arrives_however_old(backend, forum, world, post):
    ids = [
        world.add_comment(post.id, "ada", backend.mention).id for _ in range(backend.page_size + 10)
    ]
    world.clock.sleep(1000)
    assert [message.comment_id for message in forum.inbox(since=world.clock.now())] == ids


def test_a_bot_is_known_by_the_forums_word_and_not_by_its_name(backend, forum, world, post):
    bot = "AutoModerator" if backend.name == "reddit" else "reminder"
    world.bots.add(bot)
    world.add_comment(post.id, bot, backend.mention)
    world.add_comment(post.id, "not_a_bot", backend.mention)
    assert [message.from_bot for message in forum.inbox(since=0)] == [True, False]


def test_the_bots_mention_calls_it_only_when_a_reader_copies_it(forum, world, post):
    notice = f"`{forum.markdown.mention(forum.log_in())} delete`"
    forum.reply(post, notice, parent_id=None, language=None)
    assert world.inbox == []
    copy = world.add_comment(post.id, "ada", notice.strip("`"))
    [message] = forum.inbox(since=0)
    assert (message.kind, copy.id in message.permalink) == ("mention", True)


def test_a_private_message_is_answered_in_private(backend, forum, world):
    world.notify("private", "cy", body="opt out")
    [message] = forum.inbox(since=0)
    forum.answer(message, "Done")
    backend.new_forum().answer(message, "Done, after a restart")
    assert world.letters == [
        Letter(recipient="cy", body="Done"),
        Letter(recipient="cy", body="Done, after a restart"),
    ]
    assert world.bot_comments() == []


def test_a_comment_can_be_answered_in_private(backend, forum, world, post):
    world.add_comment(post.id, "ada", backend.mention)
    [message] = forum.inbox(since=0)
    forum.answer(message, "Done")
    assert (world.letters, world.bot_comments()) == ([Letter(recipient="ada", body="Done")], [])


def test_paging_stops_at_items_that_were_left_unread(backend, forum, world, post):
    for _ in range(2 * backend.page_size + 10):
        world.add_comment(post.id, "ada", backend.mention)
    world.requests.clear()
    known = {message.id for message in forum.inbox(since=0)}
    whole_cost = len(world.requests)
    fresh = world.add_comment(post.id, "bob", backend.mention)
    world.requests.clear()
    assert forum.inbox(since=0, is_known=known.__contains__)[-1].comment_id == fresh.id
    assert len(world.requests) < whole_cost
