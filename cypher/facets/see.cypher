// Takes $in.seen, a list of keys, and $in.seenMs.
UNWIND $in.seen AS key
MATCH (facet:Facet {key: key}) USING INDEX facet:Facet(key)
SET facet.lastSeenMs = $in.seenMs
