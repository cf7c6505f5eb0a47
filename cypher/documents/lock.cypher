// Takes the lock that orders commits. A write locks a node until the transaction ends, even once undone.
MATCH (head:Onefold {name: 'head'}) USING INDEX head:Onefold(name)
SET head._lock = true
REMOVE head._lock
RETURN head
