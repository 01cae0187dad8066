"""Generates the documents under schemas/. From the repository's root: python -m infra.contract"""

from infra.contract import files

for name, content in files.stale().items():
    (files.PUBLISHED / name).write_bytes(content)
    print(f"Wrote schemas/{name}")
