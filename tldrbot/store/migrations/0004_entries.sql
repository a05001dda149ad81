-- Entries get an id, a kind, and one column for each meaning. A post can have several corrections.

CREATE TABLE entries_4 (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    forum TEXT NOT NULL,
    community TEXT NOT NULL,
    post_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    summons_id TEXT NOT NULL,
    asked_by TEXT NOT NULL DEFAULT '',
    state TEXT NOT NULL,
    reason TEXT NOT NULL,
    by_forum INTEGER NOT NULL,
    repeat_of TEXT NOT NULL DEFAULT '',
    created REAL NOT NULL,
    seen_at REAL NOT NULL,
    updated_at REAL NOT NULL,
    awaits TEXT NOT NULL DEFAULT '',
    released_at REAL,
    is_screened INTEGER NOT NULL,
    retry_at REAL NOT NULL,
    failed_reads INTEGER NOT NULL,
    interruptions INTEGER NOT NULL,
    site TEXT NOT NULL,
    source_hash TEXT NOT NULL,
    is_summary INTEGER NOT NULL,
    language TEXT,
    confidence REAL,
    chosen_by TEXT NOT NULL DEFAULT '',
    is_disputed INTEGER NOT NULL DEFAULT 0,
    quoted TEXT NOT NULL DEFAULT '',
    left_out TEXT NOT NULL,
    related TEXT NOT NULL DEFAULT '',
    draft_id TEXT NOT NULL,
    held_at REAL,
    tell_at REAL NOT NULL,
    approved_at REAL,
    sent_at REAL,
    unclear_since REAL,
    comment_id TEXT,
    checked_at REAL NOT NULL,
    is_outdated INTEGER NOT NULL,
    is_blanked INTEGER NOT NULL,
    is_removed INTEGER NOT NULL,
    is_post_hidden INTEGER NOT NULL DEFAULT 0,
    post_missing_since REAL,
    score INTEGER,
    upvotes INTEGER,
    downvotes INTEGER,
    good_bot INTEGER NOT NULL,
    bad_bot INTEGER NOT NULL,
    -- The rest is text from the forum, and is erased early.
    post TEXT,
    asker TEXT NOT NULL,
    final_url TEXT NOT NULL,
    body TEXT NOT NULL,
    related_line TEXT NOT NULL DEFAULT '',
    detail TEXT NOT NULL,
    fault TEXT NOT NULL
);

INSERT INTO entries_4 (
    forum, community, post_id, state, by_forum, created, seen_at, failed_reads, interruptions, site,
    is_summary, language, confidence, left_out, draft_id, sent_at, comment_id, checked_at, score,
    good_bot, bad_bot, post, asker, final_url, body, detail, fault,
    kind, summons_id, reason, updated_at, is_screened, retry_at, tell_at, unclear_since,
    held_at, approved_at, source_hash, is_outdated, is_blanked, is_removed
)
SELECT
    forum, community, post_id, state, by_forum, created, seen_at, failed_reads, interruptions, site,
    is_summary, language, confidence, left_out, draft_id, sent_at, comment_id, checked_at, score,
    good_bot, bad_bot, post, asker, final_url, body, detail, fault,
    CASE summons_id WHEN '' THEN 'post' WHEN '(correction)' THEN 'correction' ELSE 'summons' END,
    CASE summons_id WHEN '(correction)' THEN '' ELSE summons_id END,
    CASE WHEN state = 'replied' AND reason = 'link-changed' THEN '' ELSE reason END,
    CASE WHEN state = 'replied' THEN ifnull(sent_at, updated_at) ELSE updated_at END,
    due_at > 0,
    CASE WHEN due_at > 1 AND state NOT IN ('review', 'sending') THEN due_at ELSE 0 END,
    CASE WHEN state = 'review' THEN due_at ELSE 0 END,
    CASE WHEN state = 'sending' THEN max(due_at, ifnull(sent_at, 0)) END,
    held_at,
    CASE WHEN draft_id != '' AND state IN ('ready', 'sending', 'replied', 'corrected', 'retracted')
        THEN held_at END,
    CASE source_hash WHEN 'outdated' THEN '' ELSE source_hash END,
    source_hash = 'outdated',
    state = 'replied' AND reason = 'link-changed',
    state = 'replied' AND reason = 'removed-by-moderator'
FROM entries ORDER BY rowid;

DROP TABLE entries;
ALTER TABLE entries_4 RENAME TO entries;

-- Format 3 left the text of a deleted post in its other rows.
UPDATE entries SET post = NULL, asker = '', final_url = '', body = '', detail = '', fault = ''
WHERE (forum, post_id) IN (SELECT forum, post_id FROM withdrawals WHERE reason = 'post-deleted');

CREATE INDEX entries_by_post ON entries (forum, post_id);
CREATE UNIQUE INDEX entries_once ON entries (forum, post_id, summons_id) WHERE kind != 'correction';
CREATE INDEX entries_by_state ON entries (forum, state, community, awaits, retry_at, created);
CREATE INDEX entries_by_sending ON entries (forum, community, sent_at) WHERE sent_at IS NOT NULL;
CREATE INDEX entries_by_asker ON entries (forum, asker) WHERE asker != '';
CREATE INDEX entries_by_update ON entries (updated_at, state, reason);
CREATE INDEX entries_by_source ON entries (forum, source_hash);
CREATE INDEX entries_by_draft ON entries (forum, draft_id) WHERE draft_id != '';
CREATE INDEX entries_with_text ON entries (seen_at) WHERE post IS NOT NULL;
CREATE INDEX entries_correcting ON entries (forum, state) WHERE kind = 'correction';
CREATE TRIGGER comment_unsettles_withdrawal AFTER UPDATE OF comment_id ON entries BEGIN
    UPDATE withdrawals SET settled = 0 WHERE forum = new.forum AND post_id = new.post_id;
END;

-- A rejection outlasts its entry, which starts over when the post's link is edited.
CREATE TABLE rejections (
    forum TEXT NOT NULL,
    community TEXT NOT NULL,
    source_hash TEXT NOT NULL,
    rejected_at REAL NOT NULL,
    PRIMARY KEY (forum, community, source_hash)
) WITHOUT ROWID;
INSERT OR IGNORE INTO rejections
SELECT forum, community, source_hash, updated_at FROM entries
WHERE reason = 'rejected' AND kind != 'correction' AND source_hash != '';

-- The bot's name on the forum, for commands that show a comment without logging in.
ALTER TABLE pulses ADD COLUMN account TEXT NOT NULL DEFAULT '';
