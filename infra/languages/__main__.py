"""python -m infra.languages [CATALOGUE …]: list what translations lack or get wrong.

With --prune, first drop their entries that English no longer has.
"""

import json
import sys
from collections import defaultdict

from dixit_schemas.languages import LANGUAGES
from infra.languages.checks import beside, catalogues, faults, missing, read

names = [argument for argument in sys.argv[1:] if argument != "--prune"]
report = []
for name, path in catalogues().items():
    if names and name not in names:
        continue
    english, lacking = read(path), defaultdict(list)
    for language in LANGUAGES:
        own = read(beside(path, language))
        if "--prune" in sys.argv and own.keys() - english.keys():
            own = {key: entry for key, entry in own.items() if key in english}
            text = json.dumps(own, ensure_ascii=False, indent=2)
            beside(path, language).write_text(f"{text}\n", encoding="utf-8")
        report += [f"{name}.{language}: {fault}" for fault in faults(english, own, language)]
        for key in missing(english, own):
            lacking[key].append(language)
    for key, languages in lacking.items():
        where = "all" if len(languages) == len(LANGUAGES) - 1 else " ".join(languages)
        report.append(f"{name} [{where}] {key} = {json.dumps(english[key], ensure_ascii=False)}")
print("\n".join(report) or "Every catalogue is whole.")
sys.exit(bool(report))
