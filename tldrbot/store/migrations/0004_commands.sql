-- Readers' replies to the bot's comments. They are ids and an address, without the text or the name.
CREATE TABLE reader_replies (
    forum TEXT NOT NULL,
    comment_id TEXT NOT NULL,
    community TEXT NOT NULL,
    post_id TEXT NOT NULL,
    parent_id TEXT NOT NULL,
    created REAL NOT NULL,
    verdict TEXT NOT NULL,
    permalink TEXT NOT NULL,
    PRIMARY KEY (forum, comment_id)
) WITHOUT ROWID;
CREATE INDEX reader_replies_by_age ON reader_replies (created);

-- Who was shown which draft, by a hash of the name. `approve all` covers only those.
CREATE TABLE shown_drafts (
    forum TEXT NOT NULL,
    reader_hash BLOB NOT NULL,
    draft_id TEXT NOT NULL,
    shown_at REAL NOT NULL,
    PRIMARY KEY (forum, reader_hash, draft_id)
) WITHOUT ROWID;

-- When the message was written that last set a pause or an opt-out, so that no older one undoes it.
CREATE TABLE switch_times (
    forum TEXT NOT NULL,
    key_hash BLOB NOT NULL,
    written_at REAL NOT NULL,
    PRIMARY KEY (forum, key_hash)
) WITHOUT ROWID;

-- A community that opts out keeps its row, so that its pause and settings are there if it returns.
ALTER TABLE communities ADD COLUMN has_left INTEGER NOT NULL DEFAULT 0;
ALTER TABLE communities ADD COLUMN digest_at REAL NOT NULL DEFAULT 0;
