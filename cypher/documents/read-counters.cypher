// Returns every counter as [name, value].
MATCH (counter:Counter) USING INDEX counter:Counter(name) WHERE counter.name IS NOT NULL
RETURN collect([counter.name, counter.value]) AS counters
