// Takes $in.amendments, each [entry id, body, postings].
UNWIND $in.amendments AS row
MATCH (entry:Entry {id: row[0]}) USING INDEX entry:Entry(id)
CALL (entry) {
  UNWIND entry._postings AS place
  MATCH (posting:Posting {place: place}) USING INDEX posting:Posting(place)
  DELETE posting
}
SET entry._body = row[1], entry._postings = row[2]
FOREACH (place IN row[2] | CREATE (:Posting {place: place, owner: row[0]}))
