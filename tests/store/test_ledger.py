import pytest

from tldrbot.store.database import Database
from tldrbot.store.entries import TRANSITIONS, State
from tldrbot.store.ledger import Ledger


@pytest.fixture
def database(tmp_path):
    with Database(tmp_path / "tldrbot.db") as database:
        yield database


@pytest.fixture
def ledger(database, clock):
    return Ledger(database, "reddit", clock)


def test_of_two_writers_only_the_first_changes_the_state(ledger):
    entry = ledger.add("a", community="news", created=0, state=State.READY)
    assert ledger.move(entry, State.READY, State.SKIPPED, reason="rejected")
    assert ledger.move(entry, State.READY, State.SENDING) is None
    assert ledger.get("a").state is State.SKIPPED


def test_a_decision_on_one_draft_does_not_reach_the_next(ledger):
    first = ledger.add("a", community="news", created=0, state=State.REVIEW, draft_id="aa0001")
    ledger.note(first, draft_id="aa0002")
    assert ledger.move(first, State.REVIEW, State.READY) is None


def test_a_change_that_the_table_does_not_list_is_refused(ledger):
    entry = ledger.add("a", community="news", created=0, state=State.REPLIED)
    assert set(TRANSITIONS) == set(State)
    with pytest.raises(ValueError, match="replied to ready"):
        ledger.move(entry, State.REPLIED, State.READY)


def test_a_withdrawal_is_looked_at_only_while_a_comment_stands(ledger, database):
    entry = ledger.add("a", community="news", created=0, state=State.SENDING, is_summary=True)
    ledger.withdrawals.add("a", "asked-by-operator", delete=True)
    assert ledger.withdrawals.to_delete(by=1) == []
    assert database.query("SELECT settled FROM withdrawals")[0][0] == 1
    ledger.move(entry, State.SENDING, State.REPLIED, comment_id="c")
    assert [each.comment_id for each in ledger.withdrawals.to_delete(by=1)] == ["c"]
