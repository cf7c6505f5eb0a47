// Takes a full-text $in.query, $in.maxHits, $in.after and $in.limit. Returns the count of hits, up to
// the maximum, and the first of them past that number, by ascending id.
CALL db.index.fulltext.queryNodes('entity_terms', $in.query, {limit: toInteger($in.maxHits)}) YIELD node
WITH collect(node) AS hits
RETURN size(hits), COLLECT {
  UNWIND hits AS entity
  WITH entity WHERE size(hits) < $in.maxHits AND entity._number > $in.after
  WITH entity ORDER BY entity._number LIMIT toInteger($in.limit)
  RETURN [entity._number, entity._body]
}
