"""Where ODS declares the op, type or attribute under the cursor."""

from __future__ import annotations

from mlirls.ide.site import Site
from mlirls.ir.definitions import Source


def declaration(site: Site) -> Source | None:
    token, catalog = site.token, site.chunk.engine.catalog
    if token is None or site.node is None or site.layout is None:
        return None
    if token.text[0] in "!#":
        parametric = (catalog.type if token.text[0] == "!" else catalog.attribute)(token.text[1:])
        return parametric.source if parametric else None
    definition = site.node.signature.definition
    return definition.source if definition and site.layout.name == token.span else None
