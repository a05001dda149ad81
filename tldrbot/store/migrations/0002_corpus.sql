-- The rolling corpus. It holds counts and hashes: no text and no link.

-- Documents of one language that arrived on one UTC day. A language's newest bucket is open.
CREATE TABLE corpus_buckets (
    id INTEGER PRIMARY KEY,
    language TEXT NOT NULL,
    day INTEGER NOT NULL,
    documents INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX corpus_buckets_by_language ON corpus_buckets (language);

CREATE TABLE corpus_bucket_terms (
    bucket INTEGER NOT NULL,
    term TEXT NOT NULL,
    df INTEGER NOT NULL,
    f INTEGER NOT NULL,
    PRIMARY KEY (bucket, term)
) WITHOUT ROWID;

-- The sum of a language's buckets, without the open one.
CREATE TABLE corpus_totals (
    language TEXT NOT NULL,
    term TEXT NOT NULL,
    df INTEGER NOT NULL,
    f INTEGER NOT NULL,
    PRIMARY KEY (language, term)
) WITHOUT ROWID;

-- Hashes of each counted story's text and links.
CREATE TABLE corpus_stories (
    hash INTEGER PRIMARY KEY,
    bucket INTEGER NOT NULL
);
