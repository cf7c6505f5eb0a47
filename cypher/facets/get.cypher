// Takes $in.keys. Returns a row for each stored facet.
UNWIND $in.keys AS key
MATCH (facet:Facet {key: key}) USING INDEX facet:Facet(key)
RETURN key, facet._body, facet.raw, facet.lastSeenMs,
  [(facet)-[:FACET_OF]->(entity) | [entity._shard, entity.id]]
