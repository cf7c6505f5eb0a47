// Takes $in.deleteEdges, a list of ids.
UNWIND $in.deleteEdges AS id
MATCH (edge:Edge {id: id}) USING INDEX edge:Edge(id)
CALL (edge) {
  UNWIND edge._postings AS place
  MATCH (posting:Posting {place: place}) USING INDEX posting:Posting(place)
  DELETE posting
}
DELETE edge
