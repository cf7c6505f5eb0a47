// There is one head: the node that commits lock, and that holds the format version.
CREATE CONSTRAINT onefold_head IF NOT EXISTS FOR (head:Onefold) REQUIRE head.name IS UNIQUE
