import re

from infra.languages.checks import SERVICES

_ONE_SIDED = re.compile(
    r"(?:(?:margin|padding|border)-|text-align: |float: )(?:left|right)\b.*"
    r"|^ +(?:left|right): (?!50%).*"
    r"|^ +(?:margin|padding|inset): [^ (]+ ([^ (]+) [^ (]+ (?!\1;)[^ (]+;",
    re.MULTILINE,
)


def test_styles_say_start_and_end_so_that_they_also_run_right_to_left():
    found = [
        f"{path.name}: {match[0]}"
        for path in SERVICES.rglob("*.css")
        for match in _ONE_SIDED.finditer(path.read_text())
    ]
    assert found == []
