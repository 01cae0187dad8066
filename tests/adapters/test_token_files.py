import os

from dixit_adapters import token_files
from dixit_adapters.terminal.saved_seats import SavedSeat


def test_a_saved_token_is_on_the_disk_under_its_name(tmp_path, monkeypatch):
    path, synced = tmp_path / "seats" / "dan.json", []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((os.fstat(fd).st_ino, path.exists())))
    token_files.save(path, SavedSeat("K7M2QX9D4TRW", "Dan", "a token", None))
    file, folder, above = (place.stat().st_ino for place in (path, path.parent, tmp_path))
    assert synced == [(file, False), (folder, True), (above, True)]
