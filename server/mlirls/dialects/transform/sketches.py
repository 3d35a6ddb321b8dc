"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.sketching import PLAIN_FUNCTION, ending_in
from mlirls.dialects.transform import dialect

dialect.sketch("transform.named_sequence", PLAIN_FUNCTION)
dialect.sketch("transform.structured.split", "%target after ‹static_chunk_sizes› attr-dict : ‹type›")
dialect.sketch_directive("SemiFunctionType", "( ‹type› ) -> ‹types›")
dialect.sketch_directive("SequenceOpOperands", "⟦ $0 : ‹type› ⟧")
dialect.sketch_directive("MultitileSizesTypes ContinuousTileSizeTypes", "( ‹type› ) -> ‹type›")
dialect.sketch_directive("ForeachMatchSymbols", "@matcher -> @action")
dialect.body("transform.named_sequence", ending_in("transform.yield"))
dialect.body("transform.sequence transform.foreach", ending_in("transform.yield", "%handle"))
dialect.body(
    "transform.sequence transform.foreach",
    ending_in("transform.yield ‹%results› : ‹types›", "%handle"),
    for_results=True,
)
dialect.sketch_directive("PackedOrScalableIndexList PackedOrDynamicIndexList", "[ ‹sizes…› ]")
