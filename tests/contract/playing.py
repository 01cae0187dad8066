"""A legal move for a view, in plain JSON."""


def move_for(view):
    """None unless the view's seat is awaited."""
    if view["you"] not in view["awaited"]:
        return None
    move = {"id": f"{view['phase']} {view['round']}", "round": view["round"]}
    if view["phase"] == "clue":
        return move | {"type": "GiveClue", "card": view["hand"][0], "clue": "Über 🌙"}
    if view["phase"] == "submit":
        return move | {"type": "SubmitCard", "card": view["hand"][0]}
    card = next(card for card in view["table"] if card not in view["played"])
    return move | {"type": "CastVote", "card": card}


def scores_in(view):
    return {player["name"]: player["score"] for player in view["players"]}
