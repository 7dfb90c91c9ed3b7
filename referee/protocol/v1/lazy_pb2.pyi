from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class LazyTurns(_message.Message):
    __slots__ = ("first_turn", "turns")
    FIRST_TURN_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    first_turn: int
    turns: _containers.RepeatedCompositeFieldContainer[LazyTurn]
    def __init__(self, first_turn: _Optional[int] = ..., turns: _Optional[_Iterable[_Union[LazyTurn, _Mapping]]] = ...) -> None: ...

class LazyTurn(_message.Message):
    __slots__ = ("seed", "rules", "view", "legal")
    SEED_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    LEGAL_FIELD_NUMBER: _ClassVar[int]
    seed: int
    rules: bytes
    view: bytes
    legal: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, seed: _Optional[int] = ..., rules: _Optional[bytes] = ..., view: _Optional[bytes] = ..., legal: _Optional[_Iterable[bytes]] = ...) -> None: ...
