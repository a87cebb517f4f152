import textwrap

import pytest

from lexproof.numeric import suite
from lexproof.numeric.certificate_folder import write_certificates


@pytest.fixture(scope="session", autouse=True)
def solvers():
    suite.load_solvers()


@pytest.fixture(scope="session")
def certificates(proved, tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    write_certificates(folder, list(proved.values()))
    return folder


@pytest.fixture
def model_file(tmp_path):
    """Write a user's file, with the public names imported."""

    def write(text):
        path = tmp_path / "model.py"
        path.write_text("from lexproof.proofs import *\n" + textwrap.dedent(text), encoding="utf-8")
        return path

    return write
