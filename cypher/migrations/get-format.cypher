// Returns the stored format version, or no row for an empty database.
MATCH (head:Onefold {name: 'head'})
RETURN head.format
