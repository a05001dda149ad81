import json
import re
import subprocess
import sys
from urllib.parse import urlsplit

from tests.deploy.helper import DEPLOY, ROOT
from tldrbot.sandbox.news import NewsSite
from tldrbot.sandbox.server import Response

DOCKERFILE = (DEPLOY / "Dockerfile").read_text()


def health_check(url):
    _, *arguments = json.loads(re.search(r"^HEALTHCHECK .*\\\n *CMD (.*)", DOCKERFILE, re.M)[1])
    environment = {"TLDRBOT_WEB__LISTEN": f"0.0.0.0:{urlsplit(url).port}"}
    return subprocess.run([sys.executable, *arguments], env=environment, timeout=20).returncode


def test_the_health_check_passes_without_the_token(demo):
    assert health_check(demo.url) == 0


def test_the_health_check_fails_with_the_page():
    with NewsSite() as page:
        assert health_check(page.add_response("/healthz", Response(503, b"failing"))) == 1


def test_the_builder_is_given_just_what_the_image_copies():
    lines = re.findall(r"^COPY (?!--from)(.*) \S+$", DOCKERFILE, re.M)
    copied = set(" ".join(lines).split())
    assert copied == set(re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.M))
    assert all((ROOT / name).exists() for name in copied)
