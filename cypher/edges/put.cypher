// Takes $in.edges, each a node's properties. Each changes in place, so that readers never miss it.
UNWIND $in.edges AS properties
MERGE (edge:Edge {id: properties.id})
WITH edge, properties, coalesce(edge._postings, []) AS earlier
SET edge = properties
FOREACH (place IN [place IN properties._postings WHERE NOT place IN earlier] |
  CREATE (:Posting {place: place, owner: properties.id}))
WITH properties, earlier
UNWIND [place IN earlier WHERE NOT place IN properties._postings] AS place
MATCH (posting:Posting {place: place}) USING INDEX posting:Posting(place)
DELETE posting
