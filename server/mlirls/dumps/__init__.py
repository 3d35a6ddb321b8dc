"""A log of pass dumps as the history of a program. It reads printed text by lines, so it needs no dialect's syntax.

`log` cuts a log into dumps, `history` finds the op that each is of, `program` drops what is only spelling,
`alignment` pairs the lines of two programs, `comparison` tells what differs, and `passes` puts these together.
`folding` spares them what is unchanged. `matching` pairs the ops of two programs, `following` goes with one op from
dump to dump, and `story` words its way.
"""
