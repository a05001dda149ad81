"""Reading the query string."""

from flask import abort, request

_MOST = 1_000_000


def text_argument(name: str) -> str:
    return request.args.get(name, "").strip().lower()


def number_argument(name: str) -> int | None:
    if not (typed := text_argument(name)):
        return None
    number = request.args.get(name, 0, type=int)
    if not 1 <= number <= _MOST:
        abort(400, f"“{name}” must be a whole number from 1 to {_MOST:,}, not “{typed[:20]}”.")
    return number
