import re
from fnmatch import fnmatchcase


def described(match):
    return match and [*match.span(), *match.groups()]


def answer(case):
    if "glob" in case:
        return [text for text in case["texts"] if fnmatchcase(text, case["glob"])]
    pattern = re.compile(case["pattern"], case["flags"])
    return [
        [
            *map(described, [pattern.search(text), pattern.match(text), pattern.fullmatch(text)]),
            pattern.sub(case["template"], text, count),
            pattern.split(text),
            repr(pattern.findall(text)),
            re.escape(text),
        ]
        for count, text in enumerate(case["texts"])
    ]
