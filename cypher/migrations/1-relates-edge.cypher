// Finds an edge's relationship without walking all of a hub's.
CREATE INDEX relates_edge IF NOT EXISTS FOR ()-[relates:RELATES]-() ON (relates._edge)
