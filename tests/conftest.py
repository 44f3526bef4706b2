"""Every test that takes `build` or `roofline` runs once for each build that scripts/test made."""
import json
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


def has_flag(name):
    return name in open("/proc/cpuinfo").read().split()


class Roofline:
    def __init__(self, build):
        self.path = build / "roofline"
        self.sanitized = "sanitized" in build.name

    def __call__(self, *arguments, status=0, prefix=(), **options):
        command = [str(word) for word in (*prefix, self.path, *arguments)]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace",
                              timeout=300, **options)
        assert done.returncode in (status if isinstance(status, tuple) else (status,)), done.stderr
        assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
        return done

    def json(self, command, *arguments, **options):
        return json.loads(self(command, "--json", *arguments, **options).stdout)

    def refuses(self, *arguments, status=2, **options):
        done = self(*arguments, status=status, **options)
        assert done.stdout == ""
        return done.stderr


@pytest.fixture(scope="session", params=["gcc", "sanitized"])
def build(request):
    return ROOT / f"build-{request.param}"


@pytest.fixture(scope="session")
def roofline(build):
    return Roofline(build)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the reference data in ../shared is absent")
    return folder


@pytest.fixture(scope="session")
def saved():
    """A result in format 1, which every later release must open."""
    return ROOT / "tests" / "data" / "format-1.json"


@pytest.fixture(scope="session")
def check_schema():
    import jsonschema
    schema = json.loads((ROOT / "docs" / "result.schema.json").read_text())
    return lambda result: jsonschema.validate(result, schema)


@pytest.fixture
def compile_(root):
    """Builds an example or a test program, by its name or its path."""
    def compile_(source, *flags, compiler="gcc", output="a.out"):
        folder = root / ("examples" if (root / "examples" / source).exists() else "tests/programs")
        subprocess.run([compiler, "-g", "-I", root / "include", folder / source, *flags, "-o",
                        output, "-pthread"], check=True)
        return f"./{output}"
    return compile_


@pytest.fixture
def profile(roofline, saved, check_schema):
    """Profiles a command. Gives the profile, and all that the command and roofline printed."""
    def profile(*command, options=(), **how):
        done = roofline("profile", "--json", "--machine", saved, *options, "--", *command, **how)
        result = json.loads(done.stdout)
        check_schema(result)
        return result["profile"], done.stderr
    return profile


def pytest_unconfigure(config):
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    passed, failed, errors, skipped = (len(stats.get(key, []))
                                       for key in ("passed", "failed", "error", "skipped"))
    print(f"{passed} passed, {failed + errors} failed" + (f", {skipped} skipped" * (skipped > 0)))
