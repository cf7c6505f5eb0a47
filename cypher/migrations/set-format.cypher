// Takes $in.format, and raises the stored format version to it.
MERGE (head:Onefold {name: 'head'})
SET head.format = CASE WHEN head.format > $in.format THEN head.format ELSE toInteger($in.format) END
