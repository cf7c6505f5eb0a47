// Lists a shard's facets.
CREATE INDEX facet_shard IF NOT EXISTS FOR (facet:Facet) ON (facet._shard, facet.key)
