import io
import sys

import pytest

from queens import cli


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*words, typed="", status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        assert cli.main(words) == status
        out, err = capsys.readouterr()
        return err if status else out

    return run
