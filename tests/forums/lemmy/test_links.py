import pytest

from tldrbot.forums.lemmy.kind import LEMMY, LemmyLogin
from tldrbot.forums.lemmy.links import post_id_in


@pytest.mark.parametrize(
    "text",
    [
        " 123\n",
        "/post/123",
        "lemmy.example/post/123",
        "<https://lemmy.example/post/123/>",
        "HTTPS://www.Lemmy.example/post/123/456?scrollToComments=true#top",
    ],
)
def test_a_link_or_number_gives_the_id(text):
    assert post_id_in(text) == post_id_in(text, "https://lemmy.example/") == "123"


@pytest.mark.parametrize("text", ["", "1abc23", "١٢٣", "https://lemmy.example/comment/123"])
def test_anything_else_gives_none(text):
    assert post_id_in(text) is None


def test_another_instances_number_is_not_ours():
    assert post_id_in("https://far.example/post/123", "https://lemmy.example") is None


@pytest.mark.parametrize(
    ("username", "account"),
    [
        ("bot", "bot@lemmy.example"),
        ("@bot@Lemmy.example", "bot@lemmy.example"),
        ("a@b.example", ""),
    ],
)
def test_the_account_is_named_from_the_login_alone(username, account):
    login = LemmyLogin(url="https://lemmy.example", username=username, password="secret")
    assert LEMMY.account_of(login) == account
