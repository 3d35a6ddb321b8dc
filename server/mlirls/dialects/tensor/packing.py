"""`pack` and `unpack`, before they moved to linalg."""

from mlirls.dialects.shared.packing import packed_type_has_the_tiles, partial_tiles_are_padded
from mlirls.dialects.tensor import dialect

dialect.rule("tensor.pack", "tensor.unpack", until=20)(packed_type_has_the_tiles)
dialect.rule("tensor.pack", until=20)(partial_tiles_are_padded)
