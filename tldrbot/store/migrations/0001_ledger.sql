-- One row for each comment that the bot might write: under a post (summons_id = ''), or in answer
-- to the comment that summoned it.
CREATE TABLE entries (
    forum TEXT NOT NULL,
    post_id TEXT NOT NULL,
    summons_id TEXT NOT NULL,
    community TEXT NOT NULL,
    state TEXT NOT NULL,
    reason TEXT NOT NULL,
    created REAL NOT NULL,
    seen_at REAL NOT NULL,
    updated_at REAL NOT NULL,
    due_at REAL NOT NULL,
    failed_reads INTEGER NOT NULL,
    is_summary INTEGER NOT NULL,
    sent_at REAL,
    comment_id TEXT,
    checked_at REAL NOT NULL,
    -- The rest is text from the forum, and is erased early.
    post TEXT,
    asker TEXT NOT NULL,
    final_url TEXT NOT NULL,
    language TEXT,
    body TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (forum, post_id, summons_id)
);
CREATE INDEX entries_by_state ON entries (forum, state, community, due_at, created);
CREATE INDEX entries_by_sending ON entries (forum, community, sent_at) WHERE sent_at IS NOT NULL;
CREATE INDEX entries_by_asker ON entries (forum, asker) WHERE asker != '';
CREATE INDEX entries_by_update ON entries (updated_at, state, reason);
CREATE INDEX entries_with_text ON entries (seen_at) WHERE post IS NOT NULL;

-- Posts that never get a summary again. With deleting_until set, the summary and every other
-- comment sent by then are to be deleted.
CREATE TABLE withdrawals (
    forum TEXT NOT NULL,
    post_id TEXT NOT NULL,
    reason TEXT NOT NULL,
    deleting_until REAL,
    PRIMARY KEY (forum, post_id)
) WITHOUT ROWID;

-- file_settings and page_settings are the last good ones, as JSON; NULL if there never were any.
CREATE TABLE communities (
    forum TEXT NOT NULL,
    name TEXT NOT NULL,
    invited INTEGER NOT NULL,
    file_settings TEXT,
    file_problem TEXT NOT NULL,
    page_settings TEXT,
    page_problem TEXT NOT NULL,
    told_revision TEXT NOT NULL,
    closed_reason TEXT NOT NULL,
    closed_detail TEXT NOT NULL,
    checked_at REAL NOT NULL,
    PRIMARY KEY (forum, name)
) WITHOUT ROWID;

-- An empty forum and community pause everything.
CREATE TABLE pauses (
    forum TEXT NOT NULL,
    community TEXT NOT NULL,
    PRIMARY KEY (forum, community)
) WITHOUT ROWID;

CREATE TABLE handled_messages (
    forum TEXT NOT NULL,
    id TEXT NOT NULL,
    handled_at REAL NOT NULL,
    PRIMARY KEY (forum, id)
) WITHOUT ROWID;

CREATE TABLE opt_outs (
    forum TEXT NOT NULL,
    name_hash BLOB NOT NULL,
    PRIMARY KEY (forum, name_hash)
) WITHOUT ROWID;

CREATE TABLE pulses (
    forum TEXT PRIMARY KEY,
    started_at REAL NOT NULL,
    polled_at REAL,
    reads_wait_until REAL NOT NULL,
    writes_wait_until REAL NOT NULL,
    quota_remaining INTEGER,
    login_refused INTEGER NOT NULL,
    problem TEXT NOT NULL
) WITHOUT ROWID;
