// Takes $in.ranges of postings, each [after, before], $in.limit, and $in.rel and $in.status, which
// may be null. Returns the first edges of all those ranges, by id.
UNWIND $in.ranges AS range
CALL (range) {
  MATCH (posting:Posting) USING INDEX posting:Posting(place)
  WHERE posting.place > range[0] AND posting.place < range[1]
  WITH posting ORDER BY posting.place
  MATCH (edge:Edge {id: posting.owner}) USING INDEX edge:Edge(id)
  WHERE ($in.rel IS NULL OR edge.rel = $in.rel) AND ($in.status IS NULL OR edge.status = $in.status)
  RETURN edge LIMIT toInteger($in.limit)
}
WITH DISTINCT edge ORDER BY edge.id LIMIT toInteger($in.limit)
RETURN edge.id, edge._body
