// Every op here is read in full, but for those that are marked.
forge.func private @declared(i32) -> f32
forge.func @tied(%a: tensor<4xf32> {forge.hint}) -> (%a, %a as tensor<4xi32>) attributes {pure}
forge.func @f(%n: i32, %x: f32) -> f32 {
  %0 = arith.addf %n, %n : f32 // <- error: 'f32' vs 'i32'
  %1 = forge.call @declared(%n) : (i32) -> f32
  %2 = forge.call @declared(%x) : (f32) -> f32 // <- error: expected operand type 'i32'
  %3 = forge.call @declared(%n) : (i32) -> i8 // <- error: result type mismatch
  %4 = forge.call @declard(%n) : (i32) -> f32 // <- error: did you mean '@declared'?
  %5 = forge.mxi %n, %n : i32, i32 -> i32 // <- error: did you mean 'forge.mix'?
  forge.return %n : i32 // <- error: doesn't match function result type ('f32')
}
forge.func @too_few() -> !forge.buffer {
  forge.return // <- error: has 0 operands
}
forge.func @unverified(%a: i32, %later: !forge.future<i32>) -> f32 {
  forge.keep %later = %a : !forge.future<i32>
  forge.leave %a : i32 // <- error: doesn't match function result type
}
forge.func @unfinished() {
  forge.nop // <- error: block with no terminator
}
// -----
forge.unit @adder<WIDTH: i32>(in %a: i8, in %b: i8 {forge.hint}, out sum: i8) {
  %0 = forge.add %a, %b : i8
  %1 = forge.add %a, %b : i16 // <- error: 'i16' vs 'i8'
  %2 = forge.add %a, %c : i8 // <- error: undeclared SSA value name '%c'
  %s, %t = forge.instance "first" @adder(a: %a: i8, b: %0: i8) -> (sum: i8, carry: i1)
  %3 = arith.addi %s, %t : i8 // <- error: 'i8' vs 'i1'
}
forge.unit @adder() {} // <- error: redefinition of symbol
// -----
%one = forge.constant 1 : i8
forge.nop {by = #forge.scaled<2> : i8}
forge.nop {by = #forge.scaled<2>} // <- error: expected ':'
%yes = forge.constant true
%0 = forge.mix %one, %yes : i8, i1 -> f32
%1 = forge.mix fast %one, %yes {forge.hint} : (i8, i1) -> f32
%2 = forge.mix %0, %yes : f64, i1 to f32 // <- error: 'f64' vs 'f32'
%3 = forge.mix ins(%1 : f32) by(%one : i8) -> f16
%4 = arith.negf %3 : f32 // <- error: 'f32' vs 'f16'
// -----
forge.library private @outer attributes {forge.hint} {
  forge.global @a : i32
  forge.global @b = 1.0 : f32
  forge.global @a : i32 = 4 : i32 // <- error: redefinition of symbol
  forge.export
  forge.export count(%n: index) -> index {
    forge.return %n : i32 // <- error: 'i32' vs 'index'
  }
}
// -----
func.func @directives(%a: i8, %n: index) {
  %0 = forge.wire %a : i8
  %1 = forge.wire %a name "w" : i16 // <- error: 'i16' vs 'i8'
  %first = forge.wait async
  %second = forge.wait async [%first]
  forge.wait [%second, %third] // <- error: undeclared SSA value name '%third'
  forge.wait [%a] // <- error: expects different type
  %2 = forge.grow %a : i8 -> tensor<?xi8>{%n}
  %3 = forge.grow %2 : tensor<?xi8> -> %2{%a} // <- error: 'index' vs 'i8'
  %4 = forge.grow %a : i8 -> %a as !forge.buffer{%n}
  forge.place %0 on 2 x 2 : i16 // <- error: 'i16' vs 'i8'
  return
}
// -----
func.func @short_spelling(%a: !forge.i32, %b: !forge.i8, %t: !forge.event) {
  %0 = forge.not %a : i32
  %1 = forge.not %0 : !forge.i32
  %2 = forge.not %b : i32 // <- error: '!forge.i32' vs '!forge.i8'
  forge.wait [%t]
  return
}
