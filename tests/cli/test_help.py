"""Help lists each flag once, under a heading that fits it."""

import re

import pytest

from c45.cli import command, main
from c45.options.growth import GrowthOptions, WindowOptions


@pytest.mark.parametrize("name", ["fit", "rules", "work", "prune", "compare"])
def test_groups(name, capsys):
    assert main([name, "--help"]) == 0
    _, *parts = re.split(r"^(\w.*):$", capsys.readouterr().out, flags=re.MULTILINE)
    flags = (re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE) for text in parts[1::2])
    groups = dict(zip(parts[::2], flags, strict=True))
    assert next(iter(groups)) == "Everyday options"
    taken = [opt for param in command.commands[name].params for opt in param.opts if "--" in opt]
    assert sorted(flag for group in groups.values() for flag in group) == sorted([*taken, "--help"])
    # A new flag that no group names would land here.
    growth = {flag[2:].replace("-", "_") for flag in groups.get("Growing the tree", [])}
    assert growth <= {*GrowthOptions.declarations(), *WindowOptions.declarations()}
