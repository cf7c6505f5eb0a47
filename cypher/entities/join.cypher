// Takes $in.joined, each [entity id, shard, facet keys]. The facets leave any other entity of that shard.
UNWIND $in.joined AS row
MATCH (entity:Entity {id: row[0]}) USING INDEX entity:Entity(id)
UNWIND row[2] AS key
MATCH (facet:Facet {key: key}) USING INDEX facet:Facet(key)
FOREACH (earlier IN [(facet)-[membership:FACET_OF]->(other) WHERE other._shard = row[1] | membership] |
  DELETE earlier)
CREATE (facet)-[:FACET_OF]->(entity)
