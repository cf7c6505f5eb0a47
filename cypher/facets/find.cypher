// Takes $in.terms, each [term, full-text query], and $in.limit per term. Returns terms and facet keys.
UNWIND $in.terms AS term
CALL db.index.fulltext.queryNodes('facet_terms', term[1], {limit: toInteger($in.limit)}) YIELD node
RETURN term[0], node.key
