"""The ops that were renamed."""

from mlirls.dialects.tosa import dialect

dialect.moved({"tosa.int_div": "tosa.intdiv", "tosa.reduce_prod": "tosa.reduce_product"})
