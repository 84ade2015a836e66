"""What a seed decides first: the size of its program, and the few features that the program uses much.

A construct that one program in ten is full of shows more faults than one that all programs have a trace of. It is
also cheaper, and other constructs cannot hide it, as a call that fetches everything hides a missing guard.
"""

from enum import Enum, Flag, auto

from dice import Dice


class Size(Enum):
    # Two to four nests.
    SMALL = auto()
    # One solver or product of matrices.
    METHOD = auto()
    # Ten nests or more, and maybe a method.
    LARGE = auto()


class Feature(Flag):
    # Of nests.
    TERMS = auto()
    HALVES = auto()
    CHECKS = auto()
    LIMITS = auto()
    # Of host code.
    FILES = auto()
    NAMES = auto()
    FLAGS = auto()
    MACROS = auto()
    POINTERS = auto()
    MEMBERS = auto()
    ARENAS = auto()
    THREADS = auto()
    # Of C++ only.
    CXX = auto()
    LAMBDAS = auto()
    MOVES = auto()
    TEMPORARIES = auto()
    EXCEPTIONS = auto()
    CONTAINERS = auto()
    # The standard headers that take longest to compile.
    LIBRARY = auto()
    # Only when asked for.
    PLANES = auto()
    STENCILS = auto()


OF_CXX = (
    Feature.CXX
    | Feature.LAMBDAS
    | Feature.MOVES
    | Feature.TEMPORARIES
    | Feature.EXCEPTIONS
    | Feature.CONTAINERS
    | Feature.LIBRARY
)
# The others have a weight of 1.
WEIGHTS = {
    Feature.TERMS: 2,
    Feature.NAMES: 0.5,
    Feature.CXX: 0.3,
    Feature.CONTAINERS: 0.5,
    Feature.LIBRARY: 0,
    Feature.PLANES: 0,
    Feature.STENCILS: 0,
}
# What a feature brings along now and then.
COMPANIONS = [
    (Feature.CHECKS, 0.3, Feature.TERMS),
    (Feature.MEMBERS, 0.4, Feature.POINTERS),
    (Feature.EXCEPTIONS, 0.25, Feature.FILES),
    (Feature.MOVES, 0.15, Feature.CONTAINERS),
    (Feature.CONTAINERS, 0.3, Feature.ARENAS),
    (Feature.CONTAINERS, 0.35, Feature.LIBRARY),
]


def choose_size(dice: Dice) -> Size:
    return dice.weighted((93, Size.SMALL), (6, Size.METHOD), (1, Size.LARGE))


def choose_features(dice: Dice, size: Size, wanted: list[Feature]) -> Feature:
    count = {Size.SMALL: dice.weighted((4, 1), (5, 2), (1, 4)), Size.METHOD: dice.randint(0, 1), Size.LARGE: 4}[size]
    features = Feature(0)
    for feature in wanted:
        features |= feature
    for _ in range(count - len(wanted)):
        features |= dice.weighted(*((WEIGHTS.get(each, 1), each) for each in Feature))
    for feature, probability, companion in COMPANIONS:
        if feature in features and dice.chance(probability):
            features |= companion
    return features | Feature.CXX if features & OF_CXX else features
