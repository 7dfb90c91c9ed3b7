import importlib
import re
import subprocess
import sys

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from scripts.floors import floors
from scripts.generate_stubs import STUBS, compile_protos

MODULES = [f"referee.protocol.v1.{stub.stem}" for stub in sorted(STUBS.glob("*_pb2.py"))]


def forget_json_names(messages):
    """protoc spells out the default ones in a descriptor set, and not in a stub."""
    for message in messages:
        for field in message.field:
            field.ClearField("json_name")
        forget_json_names(message.nested_type)


def by_name(files):
    for file in files:
        forget_json_names(file.message_type)
    return {file.name: file for file in files}


def test_the_committed_stubs_are_those_of_the_proto_files(tmp_path):
    """By what they define, since the protoc here is newer than the one that writes them."""
    compile_protos(f"--descriptor_set_out={tmp_path / 'set'}")
    fresh = FileDescriptorSet.FromString((tmp_path / "set").read_bytes()).file
    committed = [
        FileDescriptorProto.FromString(importlib.import_module(name).DESCRIPTOR.serialized_pb)
        for name in MODULES
    ]
    assert by_name(committed) == by_name(fresh), "run `make protos`"


def test_the_stubs_are_written_for_the_oldest_protobuf_that_we_allow():
    stubs = [stub.read_text() for stub in STUBS.glob("*_pb2.py")]
    written_for = {re.search(r"Python Version: (\S+)", stub)[1] for stub in stubs}
    assert written_for == {floors()["protobuf"]}


def test_a_bot_can_do_with_protobuf_5():
    assert floors()["protobuf"].startswith("5.")


@pytest.mark.slow
def test_the_stubs_load_without_warnings():
    subprocess.run([sys.executable, "-Werror", "-c", f"import {', '.join(MODULES)}"], check=True)
