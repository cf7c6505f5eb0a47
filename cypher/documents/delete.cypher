// Takes $in.deleteDocuments, a list of ids.
UNWIND $in.deleteDocuments AS id
MATCH (document:Document {id: id}) USING INDEX document:Document(id)
CALL (document) {
  UNWIND document._postings AS place
  MATCH (posting:Posting {place: place}) USING INDEX posting:Posting(place)
  DELETE posting
}
DELETE document
