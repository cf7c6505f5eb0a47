// Finds facets by their identifiers.
CREATE FULLTEXT INDEX facet_terms IF NOT EXISTS FOR (facet:Facet) ON EACH [facet._terms]
OPTIONS { indexConfig: { `fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false } }
