func.func @typing(%real: f32, %wide: i64, %half: i32) {
  return
}
