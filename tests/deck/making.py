"""Pictures to make decks from, and a way to run a command without starting Python again."""

from io import BytesIO
from zipfile import ZipFile

from click.testing import CliRunner
from PIL import Image

from dixit_cli.main import main


def saved(picture, format="PNG", **options):
    file = BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def plain_colour(number):
    return saved(Image.new("RGB", (20, 30), (number % 6 * 50, number // 6 * 40, 128)))


def fill(folder, numbers):
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        (folder / f"{number}.png").write_bytes(plain_colour(number))
    return folder


def command(*arguments, **variables):
    unset = dict.fromkeys(("DIXIT_NATS", "DIXIT_URL", "DIXIT_FORUM", "DIXIT_CREDENTIALS"))
    env = unset | {name: str(value) for name, value in variables.items()}
    return CliRunner().invoke(main, list(map(str, arguments)), env=env, catch_exceptions=False)


def zipped(files):
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()
