// Finds an edge.
CREATE CONSTRAINT edge_id IF NOT EXISTS FOR (edge:Edge) REQUIRE edge.id IS UNIQUE
