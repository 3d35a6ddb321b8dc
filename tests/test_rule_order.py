"""The order in which an op's rules run does not depend on the names of a dialect's files."""

import subprocess
import sys

SCRIPT = """
import pkgutil, sys
listed = pkgutil.iter_modules
pkgutil.iter_modules = lambda path: list(listed(path))[:: int(sys.argv[1])]
from mlirls.dialects import registry
from mlirls.ir.problems import rule_id
for folder in sorted(registry.folders()):
    dialect = registry.load(folder)
    lists = {**dialect.op_rules, "traits": [rule for _, _, rule in dialect.trait_rules]}
    for subject, rules in lists.items():
        print(folder, subject, *(rule_id(rule.check) for rule in rules))
    for table in (dialect.type_rules, dialect.attribute_rules):
        for subject in table:
            print(folder, subject, *(rule_id(hook.function) for hook in table.all(subject)))
"""


def orders(direction):
    return set(subprocess.check_output([sys.executable, "-c", SCRIPT, direction], text=True).splitlines())


def test_it_is_the_same_if_the_files_are_found_backwards():
    """If not, name the modules in that dialect's `rule_order`."""
    assert sorted(orders("1") - orders("-1")) == []
