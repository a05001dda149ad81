"""What real chat-completions servers do, and what each must come to."""

import json
import threading

import pytest

from tldrbot.drafting.choosers.model.client import NoAnswer, PromptTooLong, SchemaRefused
from tldrbot.sandbox.model import ModelStandIn, completion
from tldrbot.sandbox.server import Response, json_response
from tldrbot.store.model_usage import model_usage

KEY = "sk-very-secret"


def send(server, text="[1] One."):
    return server.ask([{"role": "user", "content": text}])


def ask(server, text="[1] One."):
    return send(server, text).result(30)


def failure(server, text="[1] One."):
    with pytest.raises(NoAnswer) as caught:
        ask(server, text)
    return caught.value


def error(status, message, headers=None, **fields):
    return json_response({"error": {"message": message, **fields}}, status, headers)


def test_the_request_has_nothing_that_some_server_refuses(start, stand_in):
    ask(start(key=KEY))
    (chat,) = stand_in.chats
    assert chat.authorization == f"Bearer {KEY}"
    assert set(chat.body) == {"model", "messages", "response_format"}
    schema = chat.body["response_format"]["json_schema"]
    assert schema["strict"] is True
    assert schema["schema"]["additionalProperties"] is False
    assert not any(word in json.dumps(schema) for word in ("Items", "minimum", "maximum", "enum"))


def test_no_proxy_or_netrc_file_gets_a_part_in_plain_http(start, stand_in, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password other-secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    with ModelStandIn() as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        assert ask(start()) == [1, 2]
    assert [chat.authorization for chat in stand_in.chats] == [None]


@pytest.mark.parametrize(
    "reply",
    [
        completion('{"sentences": [3, 1, 3]}'),
        completion('{"why": "It has [2] faults", "sentences": ["1", 3.0]}'),
        completion('Here you are:\n```json\n{\n  "sentences": [\n 1,\n 3\n ]\n}\n```\nEnjoy!'),
        completion('<think>Perhaps {"sentences": [2]}? No.</think>{"sentences": [1, 3]}'),
        completion('Perhaps {"sentences": [2]}? No.</think>\n{"sentences": [1, 3]}'),
        completion('[THINK]{"sentences": [2]}[/THINK]{"sentences": [1, 3]} Done.'),
        completion('Perhaps {"sentences": [2]}? No:\n```\n{"sentences": [1, 3]}\n```'),
        completion('{"sentences": [1, 3], "runner_up": {"sentences": [2]}}'),
        completion('{"sentences": [1, 3]}', reasoning_content='{"sentences": [2]}'),
        completion('{"sentences": [1, 3]}', reasoning='{"sentences": [2]}'),
        completion([{"type": "text", "text": '{"sentences": [1, 3]}'}]),
        json_response({"choices": [{"message": {"content": '{"sentences": [1, 3]}'}}]}),
    ],
)
def test_the_numbers_are_found_in_every_form_of_reply(start, stand_in, reply):
    stand_in.answers.append(reply)
    assert ask(start()) == [1, 3]


@pytest.mark.parametrize(
    "reply",
    [
        completion("I would pick 1 and 3."),
        completion('{"sentences": ["The bridge has reopened."]}'),
        completion('{"sentences": [true]}'),
        completion('{"sentences": [1.5]}'),
        completion('{"sentences": null}'),
        completion('{"sentences": [[1]]}'),
        completion('<think>Perhaps {"sentences": [2]}'),
        completion('<thought>Perhaps {"sentences": [2]}'),
        completion('{"sentences": [1, 3]} I chose that over {"sentences": [2]}, which is weak.'),
        completion('Perhaps {"sentences": [2]}, or', finish_reason="length"),
        completion(None, refusal="I cannot help with that."),
        completion("", reasoning='{"sentences": [2]}'),
        json_response({"choices": [], "usage": {"prompt_tokens": "many"}}),
        Response(200, b"<h1>Welcome</h1>"),
        Response(200, b"[" * 100_000),
    ],
)
def test_a_senseless_reply_is_a_fault_and_never_a_pick(start, stand_in, reply):
    stand_in.answers.append(reply)
    assert failure(start()).cause == "senseless"


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (error(200, "Provider returned error", code=502), "Provider returned error"),
        (json_response([{"error": {"message": "Overloaded"}}], 503), "Overloaded"),
        (json_response({"error": "server busy"}, 503), "server busy"),
        (error(500, f"Bad header: Bearer {KEY}\n\x1b[2J"), "Bad header"),
        (error(401, f"Incorrect API key: {KEY[:9]}***"), "model.key"),
        (error(403, f"The key {KEY[:9]}*** is blocked"), "model.key"),
        (error(429, f"The key {KEY[:9]}*** has no credit"), "The key … has no credit"),
        (error(404, "model not found"), "model.name"),
        (Response(delivery="drop"), "failed"),
        (Response(200, b"{}" * 50, delivery="truncate"), "failed"),
        (Response(200, b" " * (17 * 2**20)), "MB"),
    ],
)
def test_an_error_is_named_without_the_key(start, stand_in, reply, words):
    stand_in.answers.append(reply)
    fault = failure(start(key=KEY))
    assert (fault.cause, len(stand_in.chats)) == ("error", 1)
    assert words in str(fault)
    assert KEY[:9] not in repr(fault)
    assert str(fault).isprintable()


def test_a_redirect_is_not_followed(start, stand_in):
    with ModelStandIn() as other:
        stand_in.answers.append(
            Response(307, headers={"Location": f"{other.base}/chat/completions"})
        )
        assert "redirects" in str(failure(start(key=KEY)))
    assert other.chats == []


def test_a_server_that_hangs_is_given_up(start, stand_in):
    stand_in.answers.append(Response(delivery="hang"))
    assert failure(start(timeout_seconds=0.1)).cause == "timeout"


@pytest.mark.parametrize(
    "reply",
    [
        error(400, "the request exceeds the available size", type="exceed_context_size_error"),
        error(500, "Context size has been exceeded."),
        json_response({"object": "error", "message": "maximum context length is 2048"}, 400),
    ],
)
def test_an_overflow_is_told_from_other_errors(start, stand_in, reply):
    stand_in.answers.append(reply)
    assert isinstance(failure(start()), PromptTooLong)


def test_a_refused_schema_is_left_out_only_if_that_helps(start, stand_in):
    server, refusal = start(), error(400, "Bad request")
    stand_in.answers.extend([refusal, refusal, refusal, [1], error(503, "Busy"), [1]])
    assert isinstance(failure(server), SchemaRefused)
    assert not isinstance(failure(server), SchemaRefused)
    for text in "abcd":
        send(server, text).exception(30)
    with_schema = ["response_format" in chat.body for chat in stand_in.chats]
    assert with_schema == [True, False, True, False, False, False]


@pytest.mark.parametrize(
    "reply",
    [
        error(429, "Slow down", {"Retry-After": "40"}),
        json_response([{"error": {"details": [{"retryDelay": "40s"}]}}], 429),
    ],
)
def test_a_server_is_left_alone_for_as_long_as_it_asks(start, stand_in, clock, reply):
    server = start()
    stand_in.answers.append(reply)
    failure(server)
    clock.sleep(39)
    assert failure(server).cause == "resting"
    clock.sleep(2)
    assert ask(server) == [1, 2]


def test_a_failing_server_gets_longer_and_longer_rests(start, stand_in, clock):
    server, stand_in.usual = start(), error(500, "Oops")
    assert [failure(server).cause for _ in range(4)] == ["error"] * 3 + ["resting"]
    clock.sleep(61)
    assert failure(server).cause == "error"
    clock.sleep(61)
    assert failure(server).cause == "resting"
    clock.sleep(61)
    stand_in.answers.append([1])
    assert ask(server, "another") == [1]
    assert [failure(server).cause for _ in range(2)] == ["error"] * 2


def test_the_daily_limit_counts_failures_and_holds_across_restarts(
    start, stand_in, clock, database
):
    stand_in.answers.append(error(500, "Oops"))
    failure(start(max_requests_per_day=2))
    ask(start(max_requests_per_day=2))
    server = start(max_requests_per_day=2)
    assert failure(server, "another").cause == "daily-limit"
    clock.sleep(86400)
    ask(server, "another")
    usage = model_usage(database)
    assert (usage.requests, usage.prompt_tokens, usage.completion_tokens) == (3, 2000, 20)
    assert model_usage(database, since=clock.now()).requests == 1


def test_an_answer_is_paid_for_once_and_kept_without_its_text(start, stand_in, database, clock):
    server = start()
    together = [send(server, "[1] Pelicans nest.") for _ in range(4)]
    assert [each.result(30) for each in together] == [[1, 2]] * 4
    assert ask(start(max_requests_per_day=0), "[1] Pelicans nest.") == [1, 2]
    assert len(stand_in.chats) == 1
    assert "Pelicans" not in str(
        [tuple(row) for row in database.query("SELECT * FROM model_answers")]
    )
    ask(start(name="another model"), "[1] Pelicans nest.")
    clock.sleep(8 * 86400)
    ask(server, "[1] Pelicans nest.")
    assert len(stand_in.chats) == 3


def test_a_request_does_not_wait_long_behind_others(start, stand_in, clock):
    server, arrived, release = start(), threading.Semaphore(0), threading.Event()
    stand_in.usual = lambda _: arrived.release() or (release.wait(30) and [1])
    first, second, third = (send(server, text) for text in "abc")
    assert all(arrived.acquire(timeout=30) for _ in range(2))
    clock.sleep(301)
    release.set()
    assert (first.result(30), second.result(30)) == ([1], [1])
    assert third.exception(30).cause == "busy"
