func.func @main() {
  %a = arith.negf %absent : f32
  return
}
