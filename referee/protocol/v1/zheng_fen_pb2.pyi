from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar

DESCRIPTOR: _descriptor.FileDescriptor

class ZhengFenRules(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ZhengFenView(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ZhengFenMove(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
