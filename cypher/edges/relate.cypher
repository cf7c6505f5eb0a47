// Takes $in.relations, each [from id, to id, properties]. One that names a deleted entity is left out.
UNWIND $in.relations AS row
MATCH (from:Entity {id: row[0]}) USING INDEX from:Entity(id)
MATCH (to:Entity {id: row[1]}) USING INDEX to:Entity(id)
CREATE (from)-[relates:RELATES]->(to)
SET relates = row[2]
