// Reads an ordered list of edges, documents or stream entries.
CREATE INDEX posting_place IF NOT EXISTS FOR (posting:Posting) ON (posting.place)
