// RUN: forge-opt %s -split-input-file -verify-diagnostics
// A C++ parser may take all of this, and mean something else by it than is likely.
func.func @types_of_something_else(%s: !forge.tile<2 x 2>, %p: !forge.pointer<i32>, %a: i8, %w: f32) {
  %0 = forge.field %s["rows"] : !forge.tile<2 x 2>
  %1 = arith.negf %0 : f32
  %2 = forge.alloca : i32
  forge.free %2 : i32
  forge.free %p : i32
  %3 = forge.pack %a, %a : i8
  %4 = vector.reduction <add>, %3 : vector<2xi8> into i8
  %5 = forge.mix %w, %a : i8, f32 -> f32
  %6 = forge.mix %w, %a : f32, i8 -> f32
    rounding up
  return
}
// -----
func.func @braces(%a: i32, %n: index, %w: f32) {
  forge.bind {
    ro %a : i32 by %w
  }
  forge.loop %i to %n {
    %0 = arith.addi %i, %n : index
    forge.inner
  }
  forge.loop %n {
    case first(%x) {
      %0 = arith.addi %x, %x : i8
    }
  }
  return
}
forge.func private @g() attributes {forge.return}
// -----
forge.unit @ports(inout %bus: i8, in %a "first": i1) {
  forge.free %bus : !forge.inout<i8>
}
forge.func @plain_keys(%go: i1 {go}) { forge.return }
forge.func @careless(%a: i32) {
  forge.leave %a : i32
}
forge.func @prefix(%a: !forge.tile<i1>) -> !forge.tile<!forge.i1> {
  forge.return %a : !forge.tile<i1>
}
forge.func @later(%a: i32) -> !forge.future<i32> {
  forge.return %a : i32
}
forge.func @with_a_token(%a: i32) -> (!forge.event, i32) {
  forge.return %a : i32
}
// -----
// expected-error @+1 {{n must be positive}}
func.func private @a() attributes {x = #forge.positive<0>}
// -----
// expected-error @+1 {{'forge.entry' must be a unit}}
func.func private @b() attributes {forge.entry = "foo"}
// -----
// expected-error @+1 {{'forge.entry' is not for arguments}}
func.func private @c(i32 {forge.entry})
// -----
forge.checked {
  // expected-error @+1 {{must do something}}
  forge.nop
  forge.leave
}
// -----
%a = arith.constant 1 : i8
// expected-error @+1 {{cannot infer}}
%0 = forge.infer %a : i8
