// Takes $in.deleteEntities, a list of ids.
UNWIND $in.deleteEntities AS id
MATCH (entity:Entity {id: id}) USING INDEX entity:Entity(id)
DETACH DELETE entity
