// Takes $in.left, each [facet key, entity id].
UNWIND $in.left AS row
MATCH (facet:Facet {key: row[0]}) USING INDEX facet:Facet(key)
MATCH (facet)-[membership:FACET_OF]->(entity) WHERE entity.id = row[1]
DELETE membership
