-- Lists and counts go by this date: a comment's sending, or else the last change of state.
CREATE INDEX entries_by_date ON entries (ifnull(sent_at, updated_at));
