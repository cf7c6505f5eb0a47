// Finds entities by their terms, identifiers, type and shard.
CREATE FULLTEXT INDEX entity_terms IF NOT EXISTS FOR (entity:Entity) ON EACH [entity._terms]
OPTIONS { indexConfig: { `fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false } }
