"""What Discord's documentation asks of a message or a dialog."""

import re

ROW, BUTTON, MENU, TEXT_BOX, TEXT, GALLERY, CONTAINER, LABEL = 1, 2, 3, 4, 10, 12, 17, 18
EPHEMERAL, COMPONENTS_V2 = 1 << 6, 1 << 15
UPLOAD_BYTES = 10 * 2**20


class InvalidBodyError(Exception):
    pass


def need(condition, what):
    if not condition:
        raise InvalidBodyError(what)


def within(text, most, what):
    need(isinstance(text, str) and text.strip() and length(text) <= most, f"{what}: 1 to {most}")


def length(text):
    return len(text.encode("utf-16-le")) // 2


def walk(components):
    for component in components:
        yield component
        yield from walk(component.get("components", ()))
        yield from walk([component["component"]] if "component" in component else ())


def text_of(message):
    return "\n".join(
        part["content"] for part in walk(message["components"]) if part["type"] == TEXT
    )


def check_message(body, files):
    parts = list(walk(body["components"]))
    need(body.get("flags", 0) & COMPONENTS_V2, "these components need their flag")
    need(not body.get("content") and not body.get("embeds"), "no content or embeds with that flag")
    need(1 <= len(parts) <= 40, "1 to 40 components")
    need(sum(length(part.get("content", "")) for part in parts) <= 4000, "4,000 characters")
    need(len(str(body.get("nonce", ""))) <= 25, "a nonce has 25 characters")
    need(all(len(data) <= UPLOAD_BYTES for data in files.values()), "a file has 10 MiB")
    need(len(body.get("allowed_mentions", {}).get("users", ())) <= 100, "100 users to mention")
    _check_parts(parts, files)


def check_dialog(body):
    within(body["title"], 45, "title")
    within(body["custom_id"], 100, "custom_id")
    need(1 <= len(body["components"]) <= 5, "1 to 5 components")
    need(all(part["type"] == LABEL for part in body["components"]), "inputs go in labels")
    _check_parts(list(walk(body["components"])), {})


def check_command(command):
    for named in (command, *command["options"]):
        need(re.fullmatch(r"[-_a-z0-9]{1,32}", named["name"]), "a name in lower case")
        within(named["description"], 100, "description")
        need(len(named.get("choices", ())) <= 25 >= len(named.get("options", ())), "25 at most")


def pinged(body):
    """With no `allowed_mentions`, every mention counts."""
    allowed, text = body.get("allowed_mentions", {"parse": ["everyone", "users"]}), text_of(body)
    parsed = allowed.get("parse", ())
    users = set(re.findall(r"<@!?(\d+)>", text))
    users &= users if "users" in parsed else set(map(str, allowed.get("users", ())))
    return users | set(re.findall("@(?:everyone|here)", text) if "everyone" in parsed else ())


def _check_parts(parts, files):
    for field in ("id", "custom_id"):
        ids = [part[field] for part in parts if field in part]
        need(len(ids) == len(set(ids)), f"each {field} once")
    for part in parts:
        need(0 <= part.get("id", 0) < 2**31, "an id has 32 bits")
        if part["type"] in (BUTTON, MENU, TEXT_BOX):
            within(part["custom_id"], 100, "custom_id")
        _CHECKS[part["type"]](part, files)


def _row(row, _):
    kinds = [part["type"] for part in row["components"]]
    need(kinds == [MENU] or (set(kinds) == {BUTTON} and len(kinds) <= 5), "5 buttons or a menu")


def _menu(menu, _):
    values = [option["value"] for option in menu["options"]]
    need(1 <= len(values) == len(set(values)) <= 25, "1 to 25 different options")
    need(1 <= menu["min_values"] <= menu["max_values"] <= len(values), "how many to pick")
    within(menu["placeholder"], 150, "placeholder")
    for option in menu["options"]:
        within(option["label"], 100, "option's label")
        within(option["value"], 100, "option's value")


def _gallery(gallery, files):
    need(1 <= len(gallery["items"]) <= 10, "1 to 10 pictures")
    for item in gallery["items"]:
        need(item["media"]["url"].removeprefix("attachment://") in files, "an attached file")
        within(item["description"], 1024, "alt text")


_CHECKS = {
    ROW: _row,
    MENU: _menu,
    GALLERY: _gallery,
    BUTTON: lambda button, _: within(button["label"], 80, "label"),
    TEXT: lambda text, _: within(text["content"], 4000, "text"),
    LABEL: lambda label, _: within(label["label"], 45, "label"),
    TEXT_BOX: lambda box, _: need(1 <= box["max_length"] <= 4000, "max_length"),
    CONTAINER: lambda box, _: need(box["components"], "an empty container"),
}
