import re
import tomllib

from scripts.generate_stubs import ROOT, generate

STUBS = ROOT / "referee/protocol/v1"


def test_the_committed_stubs_are_those_of_the_proto_files(tmp_path):
    generate(tmp_path)
    fresh = {stub.name: stub.read_text() for stub in tmp_path.iterdir()}
    committed = {stub.name: stub.read_text() for stub in STUBS.glob("*_pb2.py*")}
    assert committed == fresh, "run `make protos`"


def test_the_oldest_protobuf_that_we_allow_accepts_the_stubs():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    written_by = re.search(r"Python Version: (\S+)", (STUBS / "referee_pb2.py").read_text())[1]
    assert f"protobuf>={written_by}" in needs
