// Takes $in.appends, each [head counter, stream's list, entries], once the heads are raised. An entry
// is [distance from the head, body, its terms' lists].
UNWIND $in.appends AS stream
MATCH (counter:Counter {name: stream[0]}) USING INDEX counter:Counter(name)
WITH stream, toInteger(counter.value) AS last
UNWIND stream[2] AS row
WITH stream, row, right('000000000000000' + toString(last - toInteger(row[0])), 16) AS position
WITH row, stream[1] + position AS id, [list IN row[2] | list + position] AS postings
CREATE (:Entry {id: id, _body: row[1], _postings: postings})
FOREACH (place IN postings | CREATE (:Posting {place: place, owner: id}))
