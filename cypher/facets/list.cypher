// Takes $in.after, $in.before and $in.limit. Returns the facets between those keys, in order.
MATCH (facet:Facet) USING INDEX facet:Facet(key)
WHERE facet.key > $in.after AND facet.key < $in.before
WITH facet ORDER BY facet.key LIMIT toInteger($in.limit)
RETURN facet.key, facet._body, facet.raw, facet.lastSeenMs,
  [(facet)-[:FACET_OF]->(entity) | [entity._shard, entity.id]]
