// Takes $in.facetRevisions, each [key, revision]. Returns how many are not at that revision.
UNWIND $in.facetRevisions AS expected
OPTIONAL MATCH (facet:Facet {key: expected[0]}) USING INDEX facet:Facet(key)
WITH expected, facet WHERE coalesce(facet._revision, 0) <> expected[1]
RETURN count(*) AS conflicts
