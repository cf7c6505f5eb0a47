// Takes $in.edges, each a node's properties. Each changes in place, so that readers never miss it.
// Returns the postings to delete.
UNWIND $in.edges AS properties
MERGE (edge:Edge {id: properties.id})
WITH edge, properties, [place IN coalesce(edge._postings, []) | [place, -1]] AS earlier
SET edge = properties
WITH properties, earlier
UNWIND earlier + [place IN properties._postings | [place, 1]] AS posted
WITH properties.id AS owner, posted[0] AS place, sum(posted[1]) AS change
FOREACH (_ IN CASE WHEN change > 0 THEN [1] END | CREATE (:Posting {place: place, owner: owner}))
WITH place, change WHERE change < 0
MATCH (posting:Posting {place: place}) USING INDEX posting:Posting(place)
RETURN collect(posting) AS doomed
