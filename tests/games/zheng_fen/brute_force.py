"""Zheng Fen's combinations the slow and obvious way: try every choice of cards and of jokers."""

from itertools import combinations, combinations_with_replacement

RANKS = [*"3456789TJQKA2", "BJ", "RJ"]
KINDS = [
    *("single", "pair", "triple", "quartet", "pair-run", "triple-run", "quartet-run"),
    *("suit-run", "full-house", "mixed-510k", "suited-510k", "four-twos", "pass"),
]
SPECIALS = KINDS[9:12]
SETS = {2: "pair", 3: "triple", 4: "quartet"}


def consecutive(ranks, game):
    line = "3456789TJQKA2" if game.twos_in_runs else "3456789TJQKA"
    return "".join(sorted(ranks, key=RANKS.index)) in line


def one_suit(faces):
    """A joker's suit is left open, as it may take whichever suits it."""
    return len({suit for _, suit in faces if suit}) <= 1


def goes_with_a_triple(two, game):
    ranks = [rank for rank, _ in two]
    return (
        ranks[0] == ranks[1]
        or (one_suit(two) and consecutive(ranks, game))
        or "3" in ranks
        or all(rank in "5TK" for rank in ranks)
    )


def ordinary_readings(faces, game):
    ranks = [rank for rank, _ in faces]
    distinct = set(ranks)
    top = max(distinct, key=RANKS.index)
    for width, kind in SETS.items():
        if all(ranks.count(rank) == width for rank in distinct):
            if len(distinct) == 1:
                yield kind, top
            if len(distinct) >= 3 and consecutive(distinct, game):
                yield f"{kind}-run", top
    if len(faces) >= 5 and one_suit(faces) and consecutive(ranks, game):
        yield "suit-run", top
    if len(faces) == 5 and len(distinct) <= 3:
        for places in combinations(range(5), 3):
            two = [face for place, face in enumerate(faces) if place not in places]
            if len({ranks[place] for place in places}) == 1 and goes_with_a_triple(two, game):
                yield "full-house", ranks[places[0]]


def readings(cards, game):
    naturals = [(card.rank, card.suit) for card in cards if card.suit]
    ranks = sorted(str(card.rank) for card in cards)
    if len(cards) == 1:
        return {("single", ranks[0])}
    if not naturals:
        return {("pair", "BJ")}
    if ranks == ["2"] * 4:
        return {("four-twos", None)}
    if ranks == ["5", "K", "T"]:
        return {("suited-510k" if one_suit(naturals) else "mixed-510k", None)}
    found = set()
    for wild in combinations_with_replacement(RANKS[:13], len(cards) - len(naturals)):
        found.update(ordinary_readings(naturals + [(rank, "") for rank in wild], game))
    if game.wild_jokers == "sets" and len(naturals) < len(cards):
        return {reading for reading in found if reading[0] not in ("full-house", "suit-run")}
    return found


def strength(card):
    return RANKS.index(card.rank), card.suit


def documented_order(move):
    kind, rank, cards = move
    strongest_first = sorted(map(strength, cards), reverse=True)
    return KINDS.index(kind), RANKS.index(rank or "3"), len(cards), strongest_first


def leads(hand, game):
    """Each move as its kind, rank and cards."""
    hand = sorted(hand, key=strength)
    moves = [
        (kind, rank, cards)
        for size in range(1, len(hand) + 1)
        for cards in combinations(hand, size)
        for kind, rank in readings(cards, game)
    ]
    return sorted(moves, key=documented_order)


def beats(move, other):
    (kind, rank, cards), (other_kind, other_rank, other_cards) = move, other
    if kind in SPECIALS:
        return other_kind not in SPECIALS or SPECIALS.index(kind) > SPECIALS.index(other_kind)
    alike = kind == other_kind and len(cards) == len(other_cards)
    return alike and RANKS.index(rank) > RANKS.index(other_rank)
