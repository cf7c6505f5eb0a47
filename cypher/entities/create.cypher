// Takes $in.newEntities, each a node's properties. An id that is taken breaks a constraint.
UNWIND $in.newEntities AS properties
CREATE (entity:Entity)
SET entity = properties
