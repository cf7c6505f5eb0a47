// Takes $in.links, each [entity id, left key, right key, reason, bits].
UNWIND $in.links AS row
MATCH (left:Facet {key: row[1]}) USING INDEX left:Facet(key)
MATCH (right:Facet {key: row[2]}) USING INDEX right:Facet(key)
CREATE (left)-[:SAME_AS {entity: row[0], reason: row[3], bits: row[4]}]->(right)
