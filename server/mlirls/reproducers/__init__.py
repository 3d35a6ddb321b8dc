"""Small files that show a pass's fault. IR is read by lines and braces, so no dialect's syntax is needed.

`outline` finds the ops of a text, and `definitions` the aliases and resources that they need. `extraction` cuts a test
out of a log, by `slicing` an op's `surroundings`. `reduction` tries `steps` on a `draft` while the `failure` stays.
"""


class Refusal(Exception):
    """Its message is for the user."""
