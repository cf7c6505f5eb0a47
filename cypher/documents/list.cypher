// Takes the postings $in.after and $in.before, and $in.limit. Returns the documents between them, in order.
MATCH (posting:Posting) USING INDEX posting:Posting(place)
WHERE posting.place > $in.after AND posting.place < $in.before
WITH posting ORDER BY posting.place LIMIT toInteger($in.limit)
OPTIONAL MATCH (document:Document {id: posting.owner}) USING INDEX document:Document(id)
RETURN document._body
