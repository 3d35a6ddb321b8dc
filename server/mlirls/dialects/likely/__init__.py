"""What a project's op most likely means where it is written in C++, going by what ODS says of it.

`syntax/guessing.py` decides whether a guess stands. Nothing here knows any project's dialect.
"""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
