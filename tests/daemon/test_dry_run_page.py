import re
import time

import requests

from tldrbot.store.database import Database
from tldrbot.store.forum_status import ForumStatus


def test_a_dry_run_does_not_show_the_real_runs_failures(stage, world):
    with Database(stage.database) as database:
        for _ in range(6):
            ForumStatus(database, "reddit").note_reply(
                "HTTP 500 in the real run", time.time() - 200
            )
    stage.settings["web"]["listen"] = "127.0.0.1:0"
    log = stage.start("run", "--dry-run").stderr
    url = next(found[1] for line in log if (found := re.search(r"page is at (\S+)", line)))
    page = requests.get(url, timeout=20).text
    assert "Dry run" in page
    assert "in the real run" not in page
    assert "in the real run" in stage.run("status").stdout
