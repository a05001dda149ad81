-- What the language model was asked, by the day in UTC. `name` is what was counted.
CREATE TABLE model_counts (
    day INTEGER NOT NULL,
    name TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (day, name)
) WITHOUT ROWID;

-- `request` is a hash and `numbers` a JSON list, so no text is kept.
CREATE TABLE model_answers (
    request TEXT PRIMARY KEY,
    numbers TEXT NOT NULL,
    answered_at REAL NOT NULL
) WITHOUT ROWID;
CREATE INDEX model_answers_by_age ON model_answers (answered_at);
