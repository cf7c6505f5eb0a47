// Takes $in.deleteFacets, a list of keys.
UNWIND $in.deleteFacets AS key
MATCH (facet:Facet {key: key}) USING INDEX facet:Facet(key)
DETACH DELETE facet
