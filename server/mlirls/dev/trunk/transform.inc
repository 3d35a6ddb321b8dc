// What the overlays of the transform dialect and of its extensions share.

include "amendments.inc"

class Named<list<string> ops> {
  list<string> names = !foreach(op, ops, "transform." # op);
}

// How a clause is written. One whose name starts with `!` is a bare flag.
class Clause<string name> {
  defvar flag = !substr(name, 1);
  string text = !if(!eq(!substr(name, 0, 1), "!"), "`" # flag # "` $" # flag, "`" # name # "` `=` $" # name);
}
class InAnyOrder<list<string> clauses> {
  string text = "oilist(" # !interleave(!foreach(name, clauses, Clause<name>.text), " | ") # ") ";
}
class InOrder<list<string> clauses> {
  string text = !interleave(!foreach(name, clauses, "(" # Clause<name>.text # "^)? "), "");
}

// Attributes that left the dictionary now stand before it.
class Before<list<string> ops, string text> : Respell<Named<ops>.names, "attr-dict", text # " attr-dict">;
class Options<list<string> ops, list<string> clauses> : Before<ops, InAnyOrder<clauses>.text>;
class Required<list<string> ops, string name> : Before<ops, Clause<name>.text>;
class Properties<list<string> ops> : Before<ops, "prop-dict">;
