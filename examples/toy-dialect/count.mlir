// The tally dialect is defined in include/tally. Misspell an op, make %step an f32, or drop `start`.
func.func @count(%step: i8) -> index {
  %empty = tally.new {start = 0} : !tally.counter<16>
  %more = tally.add saturate %empty, %step : !tally.counter<16>, i8
  tally.report [%empty => %more]
  %value = tally.read %more : !tally.counter<16>
  return %value : index
}
