// Finds a facet, and lists a source's facets.
CREATE CONSTRAINT facet_key IF NOT EXISTS FOR (facet:Facet) REQUIRE facet.key IS UNIQUE
