- id: mlirls-check
  name: mlirls check
  description: Report the mistakes in MLIR files.
  entry: mlirls check
  language: python
  files: \.(mlir|ttir|ttgir|fir)$
  require_serial: true # it uses all cores itself
