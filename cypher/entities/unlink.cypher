// Takes $in.unlinked, a list of entity ids. Deletes the links among their members.
UNWIND $in.unlinked AS id
MATCH (entity:Entity {id: id}) USING INDEX entity:Entity(id)
MATCH (entity)<-[:FACET_OF]-()-[link:SAME_AS {entity: id}]->()
DELETE link
