from referee.protocol.v1 import cards_pb2 as _cards_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ZhengFenRules(_message.Message):
    __slots__ = ("target", "hands", "twos_in_runs", "wild_jokers", "last_player_gives")
    class WildJokers(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        WILD_JOKERS_UNSPECIFIED: _ClassVar[ZhengFenRules.WildJokers]
        WILD_JOKERS_ORDINARY: _ClassVar[ZhengFenRules.WildJokers]
        WILD_JOKERS_SETS: _ClassVar[ZhengFenRules.WildJokers]
    WILD_JOKERS_UNSPECIFIED: ZhengFenRules.WildJokers
    WILD_JOKERS_ORDINARY: ZhengFenRules.WildJokers
    WILD_JOKERS_SETS: ZhengFenRules.WildJokers
    class LastPlayerGives(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        LAST_PLAYER_GIVES_UNSPECIFIED: _ClassVar[ZhengFenRules.LastPlayerGives]
        LAST_PLAYER_GIVES_ALL: _ClassVar[ZhengFenRules.LastPlayerGives]
        LAST_PLAYER_GIVES_TRICKS: _ClassVar[ZhengFenRules.LastPlayerGives]
        LAST_PLAYER_GIVES_CARDS: _ClassVar[ZhengFenRules.LastPlayerGives]
    LAST_PLAYER_GIVES_UNSPECIFIED: ZhengFenRules.LastPlayerGives
    LAST_PLAYER_GIVES_ALL: ZhengFenRules.LastPlayerGives
    LAST_PLAYER_GIVES_TRICKS: ZhengFenRules.LastPlayerGives
    LAST_PLAYER_GIVES_CARDS: ZhengFenRules.LastPlayerGives
    TARGET_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    TWOS_IN_RUNS_FIELD_NUMBER: _ClassVar[int]
    WILD_JOKERS_FIELD_NUMBER: _ClassVar[int]
    LAST_PLAYER_GIVES_FIELD_NUMBER: _ClassVar[int]
    target: int
    hands: int
    twos_in_runs: bool
    wild_jokers: ZhengFenRules.WildJokers
    last_player_gives: ZhengFenRules.LastPlayerGives
    def __init__(self, target: _Optional[int] = ..., hands: _Optional[int] = ..., twos_in_runs: bool = ..., wild_jokers: _Optional[_Union[ZhengFenRules.WildJokers, str]] = ..., last_player_gives: _Optional[_Union[ZhengFenRules.LastPlayerGives, str]] = ...) -> None: ...

class ZhengFenMove(_message.Message):
    __slots__ = ("kind", "rank", "cards")
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        KIND_UNSPECIFIED: _ClassVar[ZhengFenMove.Kind]
        KIND_SINGLE: _ClassVar[ZhengFenMove.Kind]
        KIND_PAIR: _ClassVar[ZhengFenMove.Kind]
        KIND_TRIPLE: _ClassVar[ZhengFenMove.Kind]
        KIND_QUARTET: _ClassVar[ZhengFenMove.Kind]
        KIND_PAIR_RUN: _ClassVar[ZhengFenMove.Kind]
        KIND_TRIPLE_RUN: _ClassVar[ZhengFenMove.Kind]
        KIND_QUARTET_RUN: _ClassVar[ZhengFenMove.Kind]
        KIND_SUIT_RUN: _ClassVar[ZhengFenMove.Kind]
        KIND_FULL_HOUSE: _ClassVar[ZhengFenMove.Kind]
        KIND_MIXED_510K: _ClassVar[ZhengFenMove.Kind]
        KIND_SUITED_510K: _ClassVar[ZhengFenMove.Kind]
        KIND_FOUR_TWOS: _ClassVar[ZhengFenMove.Kind]
        KIND_PASS: _ClassVar[ZhengFenMove.Kind]
    KIND_UNSPECIFIED: ZhengFenMove.Kind
    KIND_SINGLE: ZhengFenMove.Kind
    KIND_PAIR: ZhengFenMove.Kind
    KIND_TRIPLE: ZhengFenMove.Kind
    KIND_QUARTET: ZhengFenMove.Kind
    KIND_PAIR_RUN: ZhengFenMove.Kind
    KIND_TRIPLE_RUN: ZhengFenMove.Kind
    KIND_QUARTET_RUN: ZhengFenMove.Kind
    KIND_SUIT_RUN: ZhengFenMove.Kind
    KIND_FULL_HOUSE: ZhengFenMove.Kind
    KIND_MIXED_510K: ZhengFenMove.Kind
    KIND_SUITED_510K: ZhengFenMove.Kind
    KIND_FOUR_TWOS: ZhengFenMove.Kind
    KIND_PASS: ZhengFenMove.Kind
    KIND_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    kind: ZhengFenMove.Kind
    rank: int
    cards: _containers.RepeatedScalarFieldContainer[_cards_pb2.Card]
    def __init__(self, kind: _Optional[_Union[ZhengFenMove.Kind, str]] = ..., rank: _Optional[int] = ..., cards: _Optional[_Iterable[_Union[_cards_pb2.Card, str]]] = ...) -> None: ...

class ZhengFenPlay(_message.Message):
    __slots__ = ("seat", "move")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    seat: int
    move: ZhengFenMove
    def __init__(self, seat: _Optional[int] = ..., move: _Optional[_Union[ZhengFenMove, _Mapping]] = ...) -> None: ...

class ZhengFenView(_message.Message):
    __slots__ = ("seat", "hand", "to_beat", "to_beat_seat", "trick_points", "cards_left", "points", "out", "scores", "hand_number", "dealer", "history")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    TO_BEAT_FIELD_NUMBER: _ClassVar[int]
    TO_BEAT_SEAT_FIELD_NUMBER: _ClassVar[int]
    TRICK_POINTS_FIELD_NUMBER: _ClassVar[int]
    CARDS_LEFT_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    OUT_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    HAND_NUMBER_FIELD_NUMBER: _ClassVar[int]
    DEALER_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    seat: int
    hand: _containers.RepeatedScalarFieldContainer[_cards_pb2.Card]
    to_beat: ZhengFenMove
    to_beat_seat: int
    trick_points: int
    cards_left: _containers.RepeatedScalarFieldContainer[int]
    points: _containers.RepeatedScalarFieldContainer[int]
    out: _containers.RepeatedScalarFieldContainer[int]
    scores: _containers.RepeatedScalarFieldContainer[int]
    hand_number: int
    dealer: int
    history: _containers.RepeatedCompositeFieldContainer[ZhengFenPlay]
    def __init__(self, seat: _Optional[int] = ..., hand: _Optional[_Iterable[_Union[_cards_pb2.Card, str]]] = ..., to_beat: _Optional[_Union[ZhengFenMove, _Mapping]] = ..., to_beat_seat: _Optional[int] = ..., trick_points: _Optional[int] = ..., cards_left: _Optional[_Iterable[int]] = ..., points: _Optional[_Iterable[int]] = ..., out: _Optional[_Iterable[int]] = ..., scores: _Optional[_Iterable[int]] = ..., hand_number: _Optional[int] = ..., dealer: _Optional[int] = ..., history: _Optional[_Iterable[_Union[ZhengFenPlay, _Mapping]]] = ...) -> None: ...
