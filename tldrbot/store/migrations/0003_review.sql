-- Review, corrections, readers' response, and what is failing.

-- A summons_id of '(correction)' marks an entry that edits the post's summary in place.
ALTER TABLE entries ADD COLUMN by_forum INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN interruptions INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN draft_id TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN held_at REAL;
-- These outlast the forum's text: a host name, hashes and numbers.
ALTER TABLE entries ADD COLUMN site TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN source_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN left_out TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN confidence REAL;
ALTER TABLE entries ADD COLUMN score INTEGER;
ALTER TABLE entries ADD COLUMN good_bot INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN bad_bot INTEGER NOT NULL DEFAULT 0;
-- This may quote the forum, and is erased early.
ALTER TABLE entries ADD COLUMN fault TEXT NOT NULL DEFAULT '';
CREATE INDEX entries_by_draft ON entries (forum, draft_id) WHERE draft_id != '';
CREATE INDEX entries_correcting ON entries (forum, state) WHERE summons_id = '(correction)';

-- The forum can refuse only a comment that was written. A summons that a site refused is
-- answered, and so does not fail.
UPDATE entries SET by_forum = 1 WHERE state = 'failed' AND reason = 'forbidden' AND (
    summons_id != ''
    OR is_summary AND (post IS NULL OR final_url != '' OR json_extract(post, '$.kind') = 'self')
);

-- A withdrawal is settled while none of its comments stands, so that it need not be looked at.
ALTER TABLE withdrawals ADD COLUMN settled INTEGER NOT NULL DEFAULT 0;
CREATE INDEX withdrawals_unsettled ON withdrawals (forum) WHERE settled = 0;
CREATE TRIGGER comment_unsettles_withdrawal AFTER UPDATE OF comment_id ON entries BEGIN
    UPDATE withdrawals SET settled = 0 WHERE forum = new.forum AND post_id = new.post_id;
END;

ALTER TABLE communities ADD COLUMN paused_by_moderators INTEGER NOT NULL DEFAULT 0;
ALTER TABLE communities ADD COLUMN listing_problem TEXT NOT NULL DEFAULT '';

-- A message that was not understood stays unread, for the operator.
ALTER TABLE handled_messages ADD COLUMN left_unread INTEGER NOT NULL DEFAULT 0;

-- The private messages of the last day, by a hash of their kind and recipient, to limit them.
CREATE TABLE sent_messages (
    forum TEXT NOT NULL,
    key_hash BLOB NOT NULL,
    sent_at REAL NOT NULL
);
CREATE INDEX sent_messages_by_key ON sent_messages (forum, key_hash);

-- Each forum's status.
ALTER TABLE pulses ADD COLUMN limited_at REAL NOT NULL DEFAULT 0;
ALTER TABLE pulses ADD COLUMN failing_steps TEXT NOT NULL DEFAULT '{}';
ALTER TABLE pulses ADD COLUMN unread_messages INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pulses ADD COLUMN failed_replies INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pulses ADD COLUMN first_failed_reply_at REAL NOT NULL DEFAULT 0;
ALTER TABLE pulses ADD COLUMN last_failed_reply_at REAL NOT NULL DEFAULT 0;
ALTER TABLE pulses ADD COLUMN reply_problem TEXT NOT NULL DEFAULT '';
