// Takes $in.documents, each a node's properties. Each changes in place, so that readers never miss it.
UNWIND $in.documents AS properties
MERGE (document:Document {id: properties.id})
WITH document, properties, coalesce(document._postings, []) AS earlier
SET document = properties
FOREACH (place IN [place IN properties._postings WHERE NOT place IN earlier] |
  CREATE (:Posting {place: place, owner: properties.id}))
WITH properties, earlier
UNWIND [place IN earlier WHERE NOT place IN properties._postings] AS place
MATCH (posting:Posting {place: place}) USING INDEX posting:Posting(place)
DELETE posting
