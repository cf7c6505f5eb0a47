// Returns one document of each collection, whose token starts its documents' ids. Only a backup runs it.
MATCH (document:Document)
WITH left(document.id, 20) AS collection, min(document.id) AS id
MATCH (first:Document {id: id}) USING INDEX first:Document(id)
RETURN first._body
