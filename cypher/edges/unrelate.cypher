// Takes $in.unrelated, a list of edge ids. Deletes their relationships.
UNWIND $in.unrelated AS id
MATCH ()-[relates:RELATES {_edge: id}]->() USING INDEX relates:RELATES(_edge)
WITH collect(relates) AS found
FOREACH (relates IN found | DELETE relates)
