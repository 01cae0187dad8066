from itertools import combinations

import pytest

from dixit_text.names import alphabetical, look_alike, looks_blank

REAL = [
    *("Ann", "Anna", "Änn", "Mamie", "Marnie", "Ian", "Lan", "Zoe", "Zoë", "Nguyễn", "Nguyên"),
    *("Анна", "Алла", "Άννα", "山田", "山口", "김민수", "김민서", "محمد", "محمود", "דן", "רן"),
    *("अनु", "अनू", "สมชาย", "علی\u200cمحمد", "🇧🇷 Ana", "🇵🇹 Ana", "👩\u200d🚀", "❤\ufe0f", "🫩"),
]


@pytest.mark.parametrize(
    "name", ["", " ", "\u3164", "\u115f\u1160", "\uffa0", "\u2800", "\u200b\ufe0f", "\u0301\u034f"]
)
def test_a_name_with_nothing_to_see_is_blank(name):
    assert looks_blank(name)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ann", "\u0410nn"),
        ("ANN", "\u0430nn"),
        ("Ann", "\u0391nn"),
        ("Ann", "Ann\u3164"),
        ("Ann Lee", "Ann\u2800Lee"),
        ("Bill", "BiII"),
        ("BOB", "B0B"),
        ("BOB", "\u0412\u041e\u0412"),
        ("Zoë", "Z\u043e\u0451"),
        ("Emma", "E\U0001d5c6\uff4da"),
        ("O'Neil", "O\u2019Neil"),
        ("علي", "عل\u06cc"),
    ],
)
def test_names_that_a_reader_cannot_tell_apart_look_alike(one, other):
    assert look_alike(one, other)


def test_real_names_in_any_script_are_neither_blank_nor_alike():
    assert not any(map(looks_blank, REAL))
    assert [pair for pair in combinations(REAL, 2) if look_alike(*pair)] == []


def test_accents_and_case_do_not_move_a_name_in_the_alphabet():
    ordered = ["ann", "Émile", "Eva", "Lucy", "Łukasz", "Mia", "Øystein", "Zoe", "Анна"]
    assert sorted(sorted(ordered), key=alphabetical) == ordered
