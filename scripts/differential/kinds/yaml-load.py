from collections import OrderedDict

import yaml
from salt.utils.yamlloader import SaltYamlSafeLoader


def answer(case):
    mapping = OrderedDict if case["ordered"] else dict
    shown = repr(yaml.load(case["text"], Loader=lambda text: SaltYamlSafeLoader(text, dictclass=mapping)))
    return sorted(shown.encode()) if "set" in case["text"] else shown
