// Takes the postings $in.after and $in.through, and $in.limit. Returns the entries in that range, in order.
MATCH (posting:Posting) USING INDEX posting:Posting(place)
WHERE posting.place > $in.after AND posting.place <= $in.through
WITH posting ORDER BY posting.place LIMIT toInteger($in.limit)
MATCH (entry:Entry {id: posting.owner}) USING INDEX entry:Entry(id)
RETURN entry.id, entry._body
