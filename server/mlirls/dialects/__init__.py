"""What dialects write in C++: syntax, rules and explanations. One folder a dialect."""
