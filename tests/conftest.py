import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from lexproof.cli.main import main
from lexproof.numeric import suite
from lexproof.numeric.files import write_text

ROOT = Path(__file__).parent.parent
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers already fill the cores

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def lexproof(capfd):
    """Run a command in this process."""

    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code or 0, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def proved(tmp_path_factory, worker_id):
    """The whole suite, proved once in this run and shared among its workers."""
    own = tmp_path_factory.getbasetemp()
    file = (own if worker_id == "master" else own.parent) / "proved.json"
    if not file.exists():
        write_text(file, json.dumps([asdict(result) for result in suite.prove(certify=True)]))
    return {fields["name"]: suite.TheoremResult(**fields) for fields in json.loads(file.read_bytes())}


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("other people's data (../shared/data) is not here")
    return folder


@pytest.fixture(scope="session")
def need():
    """Skip a test whose tool is absent, or fail it where CI has installed them all."""

    def check(present, what):
        if not present:
            (pytest.fail if os.environ.get("LEXPROOF_NO_SKIPS") else pytest.skip)(f"{what} is not installed")

    return check
