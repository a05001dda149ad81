"""What each recorded reason means."""

_NOT_AN_ARTICLE = "the link does not lead to an article that I can read."
_FILTERED = "this community's settings leave this kind of post alone."

# The meaning for the operator, and the wording for a reader who summoned the bot. A reader is
# never told whom the moderators filter, or who has opted out.
_RULES = {
    "media": ("The link is to an image, a video or a social site.", _NOT_AN_ARTICLE),
    "self-post": ("It is a text post, and `self_posts` is off.", _FILTERED),
    "nsfw": ("It is marked NSFW, and `nsfw` is off.", _FILTERED),
    "flair-denied": ("Its flair is in `deny_flairs`.", _FILTERED),
    "flair-not-allowed": ("Its flair is not in `allow_flairs`.", _FILTERED),
    "author-denied": ("Its author is in `deny_authors`.", _FILTERED),
    "title-word-denied": ("Its title has a word of `deny_title_words`.", _FILTERED),
    "domain-denied": ("Its site is in `deny_domains`.", _FILTERED),
    "domain-not-allowed": ("Its site is not in `allow_domains`.", _FILTERED),
    "language-not-allowed": ("The article's language is not in `languages`.", _FILTERED),
    "opted-out": ("Its author has opted out.", _FILTERED),
    "fact-check": (
        "The article is a fact check, and a quote could repeat the claim without the verdict.",
        "the article is a fact check, and a quote could repeat the claim without the verdict.",
    ),
    "too-short": ("The article has fewer than `min_words`.", "the article is already short."),
    "little-saved": (
        "The summary would save less than `min_reduction`.",
        "a summary would be nearly as long as the article.",
    ),
    "comment-too-long": ("The comment would pass the forum's limit.", "it would be too long."),
    "already-summarized": ("The thread already has the bot's summary.", "there is one already."),
    "withdrawn": (
        "Its summary was retracted or removed, and is never posted again.",
        "the summary of this post was withdrawn.",
    ),
    "paywall": ("The article is behind a paywall.", "the article is behind a paywall."),
    "robots": ("The site's robots.txt forbids the page.", "the site asks bots not to read it."),
    "live-blog": (
        "The page is a live blog, whose claims go stale.",
        "the page is a live blog, and a quote from it would go stale.",
    ),
    "no-usable-sentence": (
        "No sentence of the article makes sense alone.",
        "I found no sentences that make sense alone.",
    ),
}
_EVENTS = {
    "too-old": "It was too old when the bot could have answered.",
    "mention-only": "The community has `trigger: mention`.",
    "deleted": "The post, or the comment to be answered, was deleted.",
    "removed": "The post was removed, or the forum no longer shows it.",
    "locked": "The post is locked.",
    "archived": "The post is archived.",
    "blocked": "The author has blocked the bot, or the other way round.",
    "forbidden": "The forum did not let the bot comment there.",
    "text-refused": "The forum refused the comment's text.",
    "summons-limit": "This user or thread has called the bot too often.",
    "asker-opted-out": "The user who called the bot has opted out.",
    "from-bot": "The summons came from a bot.",
    "recovered": "The bot found its own comment on the forum.",
    "posted-unseen": "The forum stored the comment without showing it.",
    "removed-by-moderator": "The comment was removed, and is never posted again.",
    "deleted-elsewhere": "The comment was deleted from the bot's account.",
    "low-score": "The comment's score fell below `delete_below_score`.",
    "asked-by-author": 'The post\'s author replied "delete".',
    "asked-by-moderator": 'A moderator replied "delete".',
    "asked-by-operator": "The operator ran `tldrbot retract`.",
    "post-deleted": "The post was deleted.",
    "internal-error": "The bot hit a bug; the log has the details.",
}


def meaning_of(reason: str) -> str:
    """Empty for the reasons of fetching and extraction, whose details speak for themselves."""
    return _RULES[reason][0] if reason in _RULES else _EVENTS.get(reason, "")


def reason_for_readers(reason: str) -> str:
    return _RULES[reason][1] if reason in _RULES else _NOT_AN_ARTICLE
