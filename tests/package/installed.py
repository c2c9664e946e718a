"""The package as its users get it, outside the checkout: `make package`."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = Path(__file__).with_name("user_program.py")
PACKAGES = ["_engine", "_model", "_play", "_variant"]
PACKAGES += ["bots", "cli", "formats", "render", "rl", "rules", "simulation", "testing"]


def run(*command, cwd, check=True):
    done = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True)
    assert (done.returncode == 0) == check, done.stdout + done.stderr
    return done.stdout + done.stderr


def environment(folder, *requirements, python=sys.executable):
    run(python, "-m", "venv", "--without-pip", "env", cwd=folder)
    inside = folder / "env" / "bin" / "python"
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        inside,
        "install",
        "--no-compile",
        *requirements,
        cwd=folder,
    )
    return inside


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the sdist, which proves that too."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def test_what_is_shipped(wheel):
    with zipfile.ZipFile(wheel) as archive, tarfile.open(*wheel.parent.glob("*.tar.gz")) as sdist:
        assert all(name.startswith("queens") for name in archive.namelist())
        assert any(name.endswith("/CHANGELOG.md") for name in sdist.getnames())
        metadata = archive.read(
            next(n for n in archive.namelist() if n.endswith("METADATA"))
        ).decode()
    for field in (
        "Name: queens-cards",
        "Requires-Python: >=3.11",
        "Summary: ",
        "Description-Content",
    ):
        assert field in metadata


def test_the_wheel_holds_the_packages_modules_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if ".dist-info/" not in name]
    module = re.compile(rf"queens/({'|'.join(PACKAGES)})/\w+\.py")
    others = {name for name in names if not module.fullmatch(name)}
    assert others == {
        f"queens/{name}"
        for name in ("__init__.py", "__main__.py", "demands.py", "tables.py", "py.typed")
    }


def test_the_wheel_with_no_extras(wheel, tmp_path):
    python = environment(tmp_path, wheel)
    program = shutil.copy(PROGRAM, tmp_path)
    assert run(python, program, cwd=tmp_path).startswith("winners")
    run(
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--python-executable",
        python,
        program,
        shutil.copy(ROOT / "examples" / "own_rules.py", tmp_path),
        cwd=tmp_path,
    )
    chart = "from queens import *; from queens import bots, simulation as s; "
    chart += "s.simulate(Variant(max_rounds=1), bots.RandomBot, 1).plot()"
    for extra, code in {
        "testing": "import queens.testing",
        "rl": "import queens.rl",
        "plot": chart,
    }.items():
        assert f"'{extra}' extra" in run(python, "-c", code, cwd=tmp_path, check=False)
    [line] = run(python.with_name("queens"), cwd=tmp_path, check=False).splitlines()
    assert "'cli' extra" in line


def test_pyright_knows_every_type_that_is_ours():
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["pyright", "--verifytypes", "queens", "--ignoreexternal", "--outputjson"]
    done = subprocess.run(command, env=os.environ | {"PATH": path}, capture_output=True)
    symbols = json.loads(done.stdout)["typeCompleteness"]["symbols"]
    problems = {
        symbol["name"]: [
            one["message"] for one in symbol["diagnostics"] if one["severity"] == "error"
        ]
        for symbol in symbols
    }
    # PettingZoo ships no types, so our subclass of its environment has an unknown base.
    assert all("class unknown" in one for one in problems.pop("queens.rl._env.QueensEnv"))
    assert "queens.GameState" in problems
    others = {name: found for name, found in problems.items() if found}
    assert {name for name, found in others.items() if not re.search(r'Env"', found[0])} == set()


def test_a_misspelt_choice_fails_type_checking(tmp_path):
    program = "from queens import Variant; Variant(take_top='never').replace(take_top='nevr')"
    assert "Found 1 error" in run(
        sys.executable, "-m", "mypy", "-c", program, cwd=tmp_path, check=False
    )


def check_the_readme_and_canasta(requirement, folder):
    python = environment(folder, requirement)
    blocks, readme = (shutil.copy(ROOT / name, folder) for name in ("tests/blocks.py", "README.md"))
    assert run(python, blocks, readme, cwd=folder).endswith("6 blocks ran.\n")
    assert "# Queens: partnership" in run(
        python.with_name("queens"), "rules", "partnership", cwd=folder
    )
    one_round = ["simulate", "canasta", "--set", "max_rounds=1", "--matches", "1", "--json"]
    report = json.loads(run(python.with_name("queens"), *one_round, cwd=folder))
    assert report["rounds_per_match"]["value"] == 1


def test_the_wheel_runs_the_readme_and_plays_canasta(wheel, tmp_path):
    check_the_readme_and_canasta(f"{wheel}[cli,testing]", tmp_path)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_a_git_url_runs_the_readme_and_plays_canasta(tmp_path):
    check_the_readme_and_canasta(f"queens-cards[cli,testing] @ git+{ROOT.as_uri()}", tmp_path)


def other_pythons():
    """One interpreter of each other version from 3.11 up, from PATH and from pyenv."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found = {}
    for folder in [*map(Path, os.get_exec_path()), *pyenv.glob("versions/*/bin")]:
        for python in folder.glob("python3.*"):
            minor = re.fullmatch(r"python3\.(\d+)", python.name)
            if minor and 11 <= int(minor[1]) != sys.version_info.minor:
                works = subprocess.run([python, "-V"], capture_output=True).returncode == 0
                found |= {python.name: python} if works else {}
    return [pytest.param(python, id=name) for name, python in found.items()]


@pytest.mark.parametrize("python", other_pythons())
def test_seeds_give_the_same_matches_on_every_python(wheel, tmp_path, python):
    inside = environment(tmp_path, f"{wheel}[testing]", "pytest", python=python)
    run(
        inside, "-m", "pytest", "tests/model/test_chance.py", "tests/test_playthroughs.py", cwd=ROOT
    )
