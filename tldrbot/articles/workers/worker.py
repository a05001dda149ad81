"""The program of an extraction process: jobs come in on stdin, outcomes go out on stdout."""

import faulthandler
import os
import pickle
import signal
import sys
import threading
from queue import SimpleQueue

from tldrbot.articles.extraction.extract import read_page
from tldrbot.articles.workers.jobs import Job, Outcome
from tldrbot.errors import ReadFailed, Skip
from tldrbot.language import detect_language
from tldrbot.text import one_line


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    outcomes = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # Whatever a library prints must not land among the outcomes.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    jobs: SimpleQueue[Job] = SimpleQueue()
    threading.Thread(target=_receive, args=(jobs,), daemon=True).start()
    detect_language(["Load the model now, so that no page is charged for it."])
    outcome: Outcome | None = None
    while True:
        # The first message, None, says that this process is ready.
        pickle.dump(outcome, outcomes)
        outcomes.flush()
        outcome = _run(jobs.get())


def _receive(jobs: SimpleQueue[Job]) -> None:
    """Pass jobs on until the pipe closes, as it does however the parent ends."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _run(job: Job) -> Outcome:
    # The parent enforces the limit. This ends an orphan that is stuck in native code.
    faulthandler.dump_traceback_later(job.seconds + 1, exit=True)
    try:
        return read_page(job.body, url=job.url, content_type=job.content_type)
    except Skip as skip:
        return skip
    except Exception as error:  # noqa: BLE001 - any page can trip a parser; it costs that page alone
        cause = one_line(f"{type(error).__name__}: {error}")[:200]
        return ReadFailed("extraction-error", f"the page could not be parsed ({cause})")
    finally:
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
