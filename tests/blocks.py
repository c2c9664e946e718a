"""Runs the code blocks of a page. As a program it needs only the package, and a page's path."""

import doctest
import re
import shlex
import sys
from pathlib import Path

from queens import cli, formats


def run_blocks(text, page, rules=()):
    """Return how many blocks there were. They share their names, as a reader's would."""
    names = {"__name__": "page"}
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    blocks = re.findall(r"^```(\S*).*?\n(.*?)^```$", text, re.M | re.S)
    for language, block in blocks:
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs
        elif language == "python":
            exec(block, names)
            for name in re.findall(r"^def (test_\w+)", block, re.M):
                names[name]()
        elif language == "toml":
            formats.parse_house_rules(block, rules=rules)
        elif language == "sh":
            for line in re.findall(r"^queens (.*)", block, re.M):
                quick = ["--matches", "2", "--workers", "1"] if line.startswith("simulate") else []
                assert cli.main([*shlex.split(line, comments=True), *quick]) == 0
    return len(blocks)


if __name__ == "__main__":
    page = Path(sys.argv[1])
    print(run_blocks(page.read_text("utf-8"), page), "blocks ran.")
