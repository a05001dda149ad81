-- A database as format version 4 wrote it. Never edit it: add a file for each new version.
BEGIN TRANSACTION;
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
    checked_at REAL NOT NULL, paused_by_moderators INTEGER NOT NULL DEFAULT 0, listing_problem TEXT NOT NULL DEFAULT '', has_left INTEGER NOT NULL DEFAULT 0, digest_at REAL NOT NULL DEFAULT 0,
    PRIMARY KEY (forum, name)
) WITHOUT ROWID;
INSERT INTO "communities" VALUES('reddit','news',0,'{}','','{"sentences": 2}','','','','',1800000000.0,0,'',0,0.0);
CREATE TABLE corpus_bucket_terms (
    bucket INTEGER NOT NULL,
    term TEXT NOT NULL,
    df INTEGER NOT NULL,
    f INTEGER NOT NULL,
    PRIMARY KEY (bucket, term)
) WITHOUT ROWID;
INSERT INTO "corpus_bucket_terms" VALUES(1,'bridg',1,2);
INSERT INTO "corpus_bucket_terms" VALUES(1,'is',1,1);
INSERT INTO "corpus_bucket_terms" VALUES(1,'old',1,1);
INSERT INTO "corpus_bucket_terms" VALUES(1,'shut',1,1);
INSERT INTO "corpus_bucket_terms" VALUES(1,'the',1,2);
INSERT INTO "corpus_bucket_terms" VALUES(2,'a',1,1);
INSERT INTO "corpus_bucket_terms" VALUES(2,'bridg',1,1);
INSERT INTO "corpus_bucket_terms" VALUES(2,'ferri',1,1);
INSERT INTO "corpus_bucket_terms" VALUES(2,'replac',1,1);
INSERT INTO "corpus_bucket_terms" VALUES(2,'the',1,1);
CREATE TABLE corpus_buckets (
    id INTEGER PRIMARY KEY,
    language TEXT NOT NULL,
    day INTEGER NOT NULL,
    documents INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "corpus_buckets" VALUES(1,'en',20833,1);
INSERT INTO "corpus_buckets" VALUES(2,'en',20833,1);
CREATE TABLE corpus_stories (
    hash INTEGER PRIMARY KEY,
    bucket INTEGER NOT NULL
);
INSERT INTO "corpus_stories" VALUES(-2250061603614202499,1);
INSERT INTO "corpus_stories" VALUES(7350976956850442985,2);
CREATE TABLE corpus_totals (
    language TEXT NOT NULL,
    term TEXT NOT NULL,
    df INTEGER NOT NULL,
    f INTEGER NOT NULL,
    PRIMARY KEY (language, term)
) WITHOUT ROWID;
INSERT INTO "corpus_totals" VALUES('en','bridg',1,2);
INSERT INTO "corpus_totals" VALUES('en','is',1,1);
INSERT INTO "corpus_totals" VALUES('en','old',1,1);
INSERT INTO "corpus_totals" VALUES('en','shut',1,1);
INSERT INTO "corpus_totals" VALUES('en','the',1,2);
CREATE TABLE "entries" (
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
INSERT INTO "entries" VALUES(1,'reddit','news','aaa','post','','','replied','',0,'',1800000000.0,1800000000.0,1800000000.0,'',NULL,0,0.0,0,0,'news.example','',1,'en',0.6,'',0,'','','','',NULL,0.0,NULL,1800000000.0,NULL,'ccc',0.0,0,0,0,0,NULL,4,NULL,NULL,2,0,'{"id": "aaa", "community": "news", "kind": "link", "title": "Bridge shuts", "url": "https://news.example/bridge", "text": "", "author": "poster", "created": 1800000000.0, "permalink": "https://forum.example/aaa", "flair": "", "comment_count": 0, "nsfw": false, "locked": false, "archived": false, "removed": false, "deleted": false}','','','> The bridge shuts.','','','');
INSERT INTO "entries" VALUES(2,'reddit','news','bbb','summons','ddd','','sending','',0,'',1800000000.0,1800000000.0,1800000000.0,'',NULL,0,0.0,0,0,'','',0,NULL,NULL,'',0,'','','','',NULL,0.0,NULL,1800000000.0,1800000000.0,NULL,0.0,0,0,0,0,NULL,NULL,NULL,NULL,0,0,NULL,'','','','','','');
CREATE TABLE handled_messages (
    forum TEXT NOT NULL,
    id TEXT NOT NULL,
    handled_at REAL NOT NULL, left_unread INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (forum, id)
) WITHOUT ROWID;
INSERT INTO "handled_messages" VALUES('reddit','t4_fff',1800000000.0,0);
CREATE TABLE model_answers (
    request TEXT PRIMARY KEY,
    numbers TEXT NOT NULL,
    answered_at REAL NOT NULL
) WITHOUT ROWID;
CREATE TABLE model_counts (
    day INTEGER NOT NULL,
    name TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (day, name)
) WITHOUT ROWID;
CREATE TABLE opt_outs (
    forum TEXT NOT NULL,
    name_hash BLOB NOT NULL,
    PRIMARY KEY (forum, name_hash)
) WITHOUT ROWID;
INSERT INTO "opt_outs" VALUES('reddit',X'9807EB6EC753A5173BDA500E52497EF0C62B0DD7D51891731B39D6DAFD9315AE');
CREATE TABLE pauses (
    forum TEXT NOT NULL,
    community TEXT NOT NULL,
    PRIMARY KEY (forum, community)
) WITHOUT ROWID;
INSERT INTO "pauses" VALUES('','');
CREATE TABLE "pulses" (
    forum TEXT PRIMARY KEY,
    started_at REAL NOT NULL,
    polled_at REAL,
    reads_wait_until REAL NOT NULL,
    writes_wait_until REAL NOT NULL,
    quota_remaining INTEGER,
    login_refused INTEGER NOT NULL,
    problem TEXT NOT NULL
, limited_at REAL NOT NULL DEFAULT 0, failing_steps TEXT NOT NULL DEFAULT '{}', unread_messages INTEGER NOT NULL DEFAULT 0, failed_replies INTEGER NOT NULL DEFAULT 0, first_failed_reply_at REAL NOT NULL DEFAULT 0, last_failed_reply_at REAL NOT NULL DEFAULT 0, reply_problem TEXT NOT NULL DEFAULT '', account TEXT NOT NULL DEFAULT '') WITHOUT ROWID;
INSERT INTO "pulses" VALUES('reddit',1800000000.0,NULL,0.0,1800000540.0,NULL,0,'',0.0,'{}',0,0,0.0,0.0,'','');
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
CREATE TABLE rejections (
    forum TEXT NOT NULL,
    community TEXT NOT NULL,
    source_hash TEXT NOT NULL,
    rejected_at REAL NOT NULL,
    PRIMARY KEY (forum, community, source_hash)
) WITHOUT ROWID;
CREATE TABLE sent_messages (
    forum TEXT NOT NULL,
    key_hash BLOB NOT NULL,
    sent_at REAL NOT NULL
);
INSERT INTO "sent_messages" VALUES('reddit',X'B768AAFF62450C4E0D547987AA9AE897FF3611A671926DC9209EA1C8DFA12804',1800000000.0);
CREATE TABLE shown_drafts (
    forum TEXT NOT NULL,
    reader_hash BLOB NOT NULL,
    draft_id TEXT NOT NULL,
    shown_at REAL NOT NULL,
    PRIMARY KEY (forum, reader_hash, draft_id)
) WITHOUT ROWID;
CREATE TABLE stories (
    id INTEGER PRIMARY KEY,
    forum TEXT NOT NULL,
    post_id TEXT NOT NULL,
    community TEXT NOT NULL,
    created REAL NOT NULL,
    signature BLOB NOT NULL,
    UNIQUE (forum, post_id)
);
CREATE TABLE story_keys (
    key INTEGER NOT NULL,
    created REAL NOT NULL,
    story INTEGER NOT NULL,
    PRIMARY KEY (key, created, story)
) WITHOUT ROWID;
CREATE TABLE switch_times (
    forum TEXT NOT NULL,
    key_hash BLOB NOT NULL,
    written_at REAL NOT NULL,
    PRIMARY KEY (forum, key_hash)
) WITHOUT ROWID;
CREATE TABLE withdrawals (
    forum TEXT NOT NULL,
    post_id TEXT NOT NULL,
    reason TEXT NOT NULL,
    deleting_until REAL, settled INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (forum, post_id)
) WITHOUT ROWID;
INSERT INTO "withdrawals" VALUES('reddit','eee','low-score',1800000000.0,0);
CREATE INDEX corpus_buckets_by_language ON corpus_buckets (language);
CREATE INDEX withdrawals_unsettled ON withdrawals (forum) WHERE settled = 0;
CREATE INDEX sent_messages_by_key ON sent_messages (forum, key_hash);
CREATE INDEX reader_replies_by_age ON reader_replies (created);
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
CREATE INDEX model_answers_by_age ON model_answers (answered_at);
CREATE INDEX entries_by_date ON entries (ifnull(sent_at, updated_at));
CREATE INDEX stories_by_age ON stories (created);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('entries',2);
COMMIT;
PRAGMA application_id = 1414284370;
PRAGMA user_version = 4;
