// Takes $in.changedFacets, each a node's properties.
UNWIND $in.changedFacets AS properties
MATCH (facet:Facet {key: properties.key}) USING INDEX facet:Facet(key)
SET facet = properties
