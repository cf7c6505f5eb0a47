// Takes $in.amendments, each [entry id, body, postings]. Returns the earlier postings, to be deleted.
UNWIND $in.amendments AS row
MATCH (entry:Entry {id: row[0]}) USING INDEX entry:Entry(id)
CALL (entry) {
  UNWIND entry._postings AS place
  MATCH (posting:Posting {place: place}) USING INDEX posting:Posting(place)
  RETURN collect(posting) AS postings
}
SET entry._body = row[1], entry._postings = row[2]
FOREACH (place IN row[2] | CREATE (:Posting {place: place, owner: row[0]}))
WITH postings UNWIND postings AS node
RETURN collect(node) AS doomed
