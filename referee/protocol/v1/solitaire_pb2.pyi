from referee.protocol.v1 import cards_pb2 as _cards_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SolitaireRules(_message.Message):
    __slots__ = ("empty_column", "stall_limit", "pysol_deals")
    class EmptyColumn(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        EMPTY_COLUMN_UNSPECIFIED: _ClassVar[SolitaireRules.EmptyColumn]
        EMPTY_COLUMN_ORDERED: _ClassVar[SolitaireRules.EmptyColumn]
        EMPTY_COLUMN_ANY: _ClassVar[SolitaireRules.EmptyColumn]
        EMPTY_COLUMN_KINGS: _ClassVar[SolitaireRules.EmptyColumn]
    EMPTY_COLUMN_UNSPECIFIED: SolitaireRules.EmptyColumn
    EMPTY_COLUMN_ORDERED: SolitaireRules.EmptyColumn
    EMPTY_COLUMN_ANY: SolitaireRules.EmptyColumn
    EMPTY_COLUMN_KINGS: SolitaireRules.EmptyColumn
    EMPTY_COLUMN_FIELD_NUMBER: _ClassVar[int]
    STALL_LIMIT_FIELD_NUMBER: _ClassVar[int]
    PYSOL_DEALS_FIELD_NUMBER: _ClassVar[int]
    empty_column: SolitaireRules.EmptyColumn
    stall_limit: int
    pysol_deals: bool
    def __init__(self, empty_column: _Optional[_Union[SolitaireRules.EmptyColumn, str]] = ..., stall_limit: _Optional[int] = ..., pysol_deals: bool = ...) -> None: ...

class SolitaireColumn(_message.Message):
    __slots__ = ("face_down", "cards")
    FACE_DOWN_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    face_down: int
    cards: _containers.RepeatedScalarFieldContainer[_cards_pb2.Card]
    def __init__(self, face_down: _Optional[int] = ..., cards: _Optional[_Iterable[_Union[_cards_pb2.Card, str]]] = ...) -> None: ...

class SolitaireView(_message.Message):
    __slots__ = ("columns", "foundations", "stall", "moved", "moved_to")
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    FOUNDATIONS_FIELD_NUMBER: _ClassVar[int]
    STALL_FIELD_NUMBER: _ClassVar[int]
    MOVED_FIELD_NUMBER: _ClassVar[int]
    MOVED_TO_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[SolitaireColumn]
    foundations: _containers.RepeatedScalarFieldContainer[int]
    stall: int
    moved: _containers.RepeatedScalarFieldContainer[_cards_pb2.Card]
    moved_to: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, columns: _Optional[_Iterable[_Union[SolitaireColumn, _Mapping]]] = ..., foundations: _Optional[_Iterable[int]] = ..., stall: _Optional[int] = ..., moved: _Optional[_Iterable[_Union[_cards_pb2.Card, str]]] = ..., moved_to: _Optional[_Iterable[int]] = ...) -> None: ...

class SolitaireMove(_message.Message):
    __slots__ = ("kind", "card", "target")
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        KIND_UNSPECIFIED: _ClassVar[SolitaireMove.Kind]
        KIND_COLUMN: _ClassVar[SolitaireMove.Kind]
        KIND_FOUNDATION: _ClassVar[SolitaireMove.Kind]
        KIND_RESIGN: _ClassVar[SolitaireMove.Kind]
    KIND_UNSPECIFIED: SolitaireMove.Kind
    KIND_COLUMN: SolitaireMove.Kind
    KIND_FOUNDATION: SolitaireMove.Kind
    KIND_RESIGN: SolitaireMove.Kind
    KIND_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    kind: SolitaireMove.Kind
    card: _cards_pb2.Card
    target: int
    def __init__(self, kind: _Optional[_Union[SolitaireMove.Kind, str]] = ..., card: _Optional[_Union[_cards_pb2.Card, str]] = ..., target: _Optional[int] = ...) -> None: ...
