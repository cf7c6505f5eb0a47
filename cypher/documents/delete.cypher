// Takes $in.deleteDocuments, a list of ids. Returns them and their postings, to be deleted.
UNWIND $in.deleteDocuments AS id
MATCH (document:Document {id: id}) USING INDEX document:Document(id)
CALL (document) {
  UNWIND document._postings AS place
  MATCH (posting:Posting {place: place}) USING INDEX posting:Posting(place)
  RETURN collect(posting) AS postings
}
UNWIND postings + [document] AS node
RETURN collect(node) AS doomed
