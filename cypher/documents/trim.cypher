// Takes $in.trims, each [after, through] in entry ids. Returns those entries and their postings, to be deleted.
UNWIND $in.trims AS range
MATCH (entry:Entry) USING INDEX entry:Entry(id)
WHERE entry.id > range[0] AND entry.id <= range[1]
CALL (entry) {
  UNWIND entry._postings AS place
  MATCH (posting:Posting {place: place}) USING INDEX posting:Posting(place)
  RETURN collect(posting) AS postings
}
UNWIND postings + [entry] AS node
RETURN collect(node) AS doomed
