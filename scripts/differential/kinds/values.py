import operator
from random import Random

from salt.utils.jinja import SerializerExtension
from terms import build


def item(obj, key):
    try:
        return [obj[key]]
    except (LookupError, TypeError):
        return []


def draws(seed, size):
    random = Random(seed)
    items = list(range(size))
    random.shuffle(items)
    return [random.random(), random.randint(-5, 2**40), random.sample(items, 7), random.choice(items)]


OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "==": operator.eq,
    "<": operator.lt,
    ">=": operator.ge,
    "in": operator.contains,
    "neg": operator.neg,
    "pos": operator.pos,
    "printable": lambda value: str(SerializerExtension.finalizer(None, value)),
    "slice": lambda obj, *bounds: obj[slice(*bounds)],
    **{each.__name__: each for each in (bool, len, str, list, sorted, int, float, round, item, draws)},
}


def shown(value):
    return sorted(map(ascii, value)) if isinstance(value, set) else repr(value)


def answer(case):
    operation, *terms = case
    operands = [build(term) for term in terms]
    if not operation.startswith("."):
        return shown(OPERATIONS[operation](*operands))
    receiver, *args = operands
    return [shown(getattr(receiver, operation[1:])(*args)), shown(receiver)]
