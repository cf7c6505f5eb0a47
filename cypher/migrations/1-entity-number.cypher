// Lists entities by ascending id.
CREATE INDEX entity_number IF NOT EXISTS FOR (entity:Entity) ON (entity._number)
