// Takes $in.documentVersions, each [id, version]. Returns how many are not at that version.
UNWIND $in.documentVersions AS expected
OPTIONAL MATCH (document:Document {id: expected[0]}) USING INDEX document:Document(id)
WITH expected, document WHERE coalesce(document.version, 0) <> expected[1]
RETURN count(*) AS conflicts
