// Takes $in.deleteEdges, a list of ids. Returns them and their postings, to be deleted.
UNWIND $in.deleteEdges AS id
MATCH (edge:Edge {id: id}) USING INDEX edge:Edge(id)
CALL (edge) {
  UNWIND edge._postings AS place
  MATCH (posting:Posting {place: place}) USING INDEX posting:Posting(place)
  RETURN collect(posting) AS postings
}
UNWIND postings + [edge] AS node
RETURN collect(node) AS doomed
