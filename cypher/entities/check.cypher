// Takes $in.entityVersions, each [id, version]. Returns how many are not at that version.
UNWIND $in.entityVersions AS expected
OPTIONAL MATCH (entity:Entity {id: expected[0]}) USING INDEX entity:Entity(id)
WITH expected, entity WHERE coalesce(entity.version, -1) <> expected[1]
RETURN count(*) AS conflicts
