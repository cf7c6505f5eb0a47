// Takes $in.counters, each [name, amount]. Returns them as [name, new value].
UNWIND $in.counters AS row
MERGE (counter:Counter {name: row[0]})
SET counter.value = coalesce(counter.value, 0) + row[1]
RETURN collect([counter.name, counter.value]) AS counters
