// Takes $in.changedEntities, each a node's properties. Those that it no longer has go.
UNWIND $in.changedEntities AS properties
MATCH (entity:Entity {id: properties.id}) USING INDEX entity:Entity(id)
SET entity = properties
