// Takes the entry ids $in.after and $in.through, and $in.limit. Returns the entries in that range, in order.
MATCH (entry:Entry) USING INDEX entry:Entry(id)
WHERE entry.id > $in.after AND entry.id <= $in.through
RETURN entry.id, entry._body ORDER BY entry.id LIMIT toInteger($in.limit)
