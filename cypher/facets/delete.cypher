// Takes $in.deleteFacets, a list of keys. Returns their nodes, to be deleted.
UNWIND $in.deleteFacets AS key
MATCH (facet:Facet {key: key}) USING INDEX facet:Facet(key)
RETURN collect(facet) AS doomed
