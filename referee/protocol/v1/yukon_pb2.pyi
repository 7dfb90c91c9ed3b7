from referee.protocol.v1 import cards_pb2 as _cards_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class YukonRules(_message.Message):
    __slots__ = ("partnerships", "target", "hands")
    PARTNERSHIPS_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    partnerships: bool
    target: int
    hands: int
    def __init__(self, partnerships: bool = ..., target: _Optional[int] = ..., hands: _Optional[int] = ...) -> None: ...

class YukonView(_message.Message):
    __slots__ = ("seat", "hand", "trick", "leader", "dealer", "hand_number", "stock_size", "points", "scores", "played", "played_by")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    TRICK_FIELD_NUMBER: _ClassVar[int]
    LEADER_FIELD_NUMBER: _ClassVar[int]
    DEALER_FIELD_NUMBER: _ClassVar[int]
    HAND_NUMBER_FIELD_NUMBER: _ClassVar[int]
    STOCK_SIZE_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    PLAYED_BY_FIELD_NUMBER: _ClassVar[int]
    seat: int
    hand: _containers.RepeatedScalarFieldContainer[_cards_pb2.Card]
    trick: _containers.RepeatedScalarFieldContainer[_cards_pb2.Card]
    leader: int
    dealer: int
    hand_number: int
    stock_size: int
    points: _containers.RepeatedScalarFieldContainer[int]
    scores: _containers.RepeatedScalarFieldContainer[int]
    played: _containers.RepeatedScalarFieldContainer[_cards_pb2.Card]
    played_by: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, seat: _Optional[int] = ..., hand: _Optional[_Iterable[_Union[_cards_pb2.Card, str]]] = ..., trick: _Optional[_Iterable[_Union[_cards_pb2.Card, str]]] = ..., leader: _Optional[int] = ..., dealer: _Optional[int] = ..., hand_number: _Optional[int] = ..., stock_size: _Optional[int] = ..., points: _Optional[_Iterable[int]] = ..., scores: _Optional[_Iterable[int]] = ..., played: _Optional[_Iterable[_Union[_cards_pb2.Card, str]]] = ..., played_by: _Optional[_Iterable[int]] = ...) -> None: ...

class YukonMove(_message.Message):
    __slots__ = ("card",)
    CARD_FIELD_NUMBER: _ClassVar[int]
    card: _cards_pb2.Card
    def __init__(self, card: _Optional[_Union[_cards_pb2.Card, str]] = ...) -> None: ...
