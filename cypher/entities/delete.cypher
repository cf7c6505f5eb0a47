// Takes $in.deleteEntities, a list of ids. Returns their nodes, to be deleted.
UNWIND $in.deleteEntities AS id
MATCH (entity:Entity {id: id}) USING INDEX entity:Entity(id)
RETURN collect(entity) AS doomed
