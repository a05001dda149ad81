
-- A signature for each post whose article was read. It holds hashes and numbers, and no text.
CREATE TABLE stories (
    id INTEGER PRIMARY KEY,
    forum TEXT NOT NULL,
    post_id TEXT NOT NULL,
    community TEXT NOT NULL,
    created REAL NOT NULL,
    signature BLOB NOT NULL,
    UNIQUE (forum, post_id)
);
CREATE INDEX stories_by_age ON stories (created);

-- An index of the signatures. A key is a hash of an address, a phrase or a term, together with
-- the forum and the community.
CREATE TABLE story_keys (
    key INTEGER NOT NULL,
    created REAL NOT NULL,
    story INTEGER NOT NULL,
    PRIMARY KEY (key, created, story)
) WITHOUT ROWID;
