// Takes $in.newFacets, each a node's properties. A key that is taken breaks a constraint.
UNWIND $in.newFacets AS properties
CREATE (facet:Facet)
SET facet = properties
