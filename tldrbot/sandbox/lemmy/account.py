"""The stand-in's routes for the login, the account and the site."""

import secrets

from tldrbot.sandbox.lemmy import shapes
from tldrbot.sandbox.lemmy.instance import LANGUAGES, Call, Json, Objection
from tldrbot.sandbox.world import BOT, PASSWORD


def log_in(call: Call) -> Json:
    given = call.values["username_or_email"].lower(), call.values["password"]
    if given != (BOT, PASSWORD) or not call.world.login_valid:
        raise Objection("incorrect_login")
    if call.instance.site_banned:
        raise Objection("site_ban")
    token = f"sandbox-token-{secrets.token_hex(8)}"
    call.instance.tokens.add(token)
    call.instance.logins += 1
    return {"jwt": token, "registration_created": False, "verify_email_sent": False}


def validate(call: Call) -> Json:
    if not call.signed_in:
        raise Objection("not_logged_in")
    return {"success": True}


def account(call: Call) -> Json:
    call.require_login()
    settings = {name: getattr(call.instance, name) for name in ("show_bot_accounts", "show_nsfw")}
    blocked = [
        shapes.community(call, call.world.communities[name]) for name in call.instance.blocked
    ]
    return {
        "local_user_view": {"local_user": settings, "person": shapes.person(call, BOT)},
        "discussion_languages": [LANGUAGES[code] for code in call.instance.account_languages],
        "community_blocks": [call.pick({"community": each}, each) for each in blocked],
    }


def site(call: Call, *, release: str, rates: dict[str, tuple[int, int]]) -> Json:
    limits = {}
    for bucket, (count, seconds) in rates.items():
        limits[call.pick(bucket, f"{bucket}_max_requests")] = count
        limits[call.pick(f"{bucket}_per_second", f"{bucket}_interval_seconds")] = seconds
    languages = [{"id": number, "code": code, "name": code} for code, number in LANGUAGES.items()]
    downvotes, pattern = call.instance.downvotes, call.instance.slur_filter
    settings = call.pick(
        {"enable_downvotes": downvotes != "disable"}, {"comment_downvotes": downvotes}
    )
    settings |= {"slur_filter_regex": pattern} if pattern else {}
    return {
        "site_view": {"local_site": settings, "local_site_rate_limit": limits},
        "version": release,
        "all_languages": languages,
        "discussion_languages": [],
        **({"my_user": account(call)} if call.signed_in and not call.instance.is_v4 else {}),
    }


def save_settings(call: Call) -> Json:
    call.require_login()
    for name in ("bot_account", "show_bot_accounts", "show_nsfw", "bio"):
        if name in call.values:
            setattr(call.instance, name, call.values[name])
    return {"success": True}
