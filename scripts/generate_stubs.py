"""Write the Python stubs of the .proto files into referee/protocol/v1, or a folder given."""

import sys
import tempfile
from pathlib import Path

from grpc_tools import protoc

ROOT = Path(__file__).resolve().parent.parent
STUBS = ROOT / "referee/protocol/v1"


def compile_protos(*outputs: str) -> None:
    sources = [
        *sorted(ROOT.glob("protos/referee/v1/*.proto")),
        ROOT / "referee/protocol/lazy.proto",
    ]
    if protoc.main(["protoc", f"-I{ROOT}/protos", f"-I{ROOT}", *outputs, *map(str, sources)]):
        sys.exit("protoc failed")


def generate(target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        compile_protos(f"--python_out={scratch}", f"--pyi_out={scratch}")
        for stub in Path(scratch).rglob("*_pb2.py*"):
            # protoc takes a module's name from the path of its .proto file.
            text = stub.read_text().replace("from referee.v1 ", "from referee.protocol.v1 ")
            text = text.replace(f"'referee.v1.{stub.stem}'", f"'referee.protocol.v1.{stub.stem}'")
            (target / stub.name).write_text(text)


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if len(sys.argv) > 1 else STUBS)
