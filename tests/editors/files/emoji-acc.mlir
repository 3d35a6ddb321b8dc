func.func @"🦀é"(%queue: i32) { "acc.parallel"(%queue) <{asyncDeviceType = [#acc.device_type<none>],
    operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    acc.yield
  }) : (i32) -> ()
  return
}
