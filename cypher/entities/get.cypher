// Takes $in.ids. Returns a row for each stored entity.
UNWIND $in.ids AS id
MATCH (entity:Entity {id: id}) USING INDEX entity:Entity(id)
RETURN id, entity._body
