// Takes $in.unrelated, a list of edge ids. Deletes their relationships.
UNWIND $in.unrelated AS id
MATCH ()-[relates:RELATES {_edge: id}]->() USING INDEX relates:RELATES(_edge)
DELETE relates
