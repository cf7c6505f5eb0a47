// Takes $in.bumpEntities, each [id, new version, that version as it opens the body].
UNWIND $in.bumpEntities AS row
MATCH (entity:Entity {id: row[0]}) USING INDEX entity:Entity(id)
SET entity.version = toInteger(row[1]), entity._body = row[2] + substring(entity._body, size(row[2]))
