// Takes $in.ids. Returns a row for each stored document.
UNWIND $in.ids AS id
MATCH (document:Document {id: id}) USING INDEX document:Document(id)
RETURN id, document._body
