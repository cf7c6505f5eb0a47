// Takes $in.batches, each [full-text query, tokens]. Returns each entity found, with the tokens that it holds.
UNWIND $in.batches AS batch
CALL db.index.fulltext.queryNodes('entity_terms', batch[0]) YIELD node
WITH node, batch, node._terms AS held
RETURN node.id, node.type, [token IN batch[1] WHERE held CONTAINS token]
