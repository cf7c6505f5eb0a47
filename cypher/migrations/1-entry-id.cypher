// Reads a stream in order.
CREATE INDEX entry_id IF NOT EXISTS FOR (entry:Entry) ON (entry.id)
