// Takes $in.trims, each [after, through] in entry ids.
UNWIND $in.trims AS range
MATCH (entry:Entry) USING INDEX entry:Entry(id)
WHERE entry.id > range[0] AND entry.id <= range[1]
CALL (entry) {
  UNWIND entry._postings AS place
  MATCH (posting:Posting {place: place}) USING INDEX posting:Posting(place)
  DELETE posting
}
DELETE entry
