// In generic form, each clause's operands need the property that gives their device types.
// Hover on a property to see the operands it describes.
func.func @launch(%queue: i32, %workers: i32) {
  acc.parallel async(%queue : i32) num_workers(%workers : i32 [#acc.device_type<nvidia>]) {
    acc.yield
  }

  "acc.parallel"(%workers) <{
    numWorkersDeviceType = [#acc.device_type<nvidia>],
    operandSegmentSizes = array<i32: 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0>
  }> ({
    acc.yield
  }) : (i32) -> ()

  // The mistake: a misspelt name. MLIR drops the property in silence, and then crashes for want of it.
  "acc.parallel"(%queue) <{
    asyncDeviceType = [#acc.device_type<none>],
    operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>
  }> ({
    acc.yield
  }) : (i32) -> ()
  return
}
