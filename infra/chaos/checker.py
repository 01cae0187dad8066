"""Comparing what players were told with what the log holds."""

from collections import Counter, defaultdict

from dixit_bus.store.game_log import GameLog
from dixit_client import Client
from dixit_operator.verify.check import verify
from dixit_schemas.events import GameEnded
from dixit_schemas.replies import Accepted
from infra.chaos.players import Table

FINDINGS = (
    "lost",
    "doubled",
    "stuck",
    "refused_but_stored",
    "unverified",
    "diverged",
    "wrong_standings",
)


async def check(table: Table, log: GameLog, client: Client) -> Counter[str]:
    if table.game is None:
        return Counter(stuck=1)
    commits = [log.decode(stored) for stored in await log.read(table.game)]
    stored = defaultdict(list)
    for commit in commits:
        if commit.cause:
            stored[commit.cause.id].append(commit.last_number)

    found = Counter[str]()
    found["doubled"] += len(commits) - len({commit.number for commit in commits})
    for id, answers in table.told.items():
        found["doubled"] += len(stored[id]) > 1
        accepted = [answer for answer in answers if isinstance(answer, Accepted)]
        found["lost"] += any(answer.number not in stored[id] for answer in accepted)
        found["refused_but_stored"] += bool(stored[id]) and len(accepted) < len(answers)
    if not any(isinstance(e, GameEnded) for c in commits for e in c.events):
        print(f"{table.game} is stuck after {commits[-1:]}")
        found["stuck"] += 1
    if fault := verify(table.game, commits):
        print(f"{table.game}: {fault}")
        found["unverified"] += 1
    elif table.seen != (view := await client.view(table.game)):
        unlike = [
            f for f in view.__struct_fields__ if getattr(table.seen, f, 0) != getattr(view, f)
        ]
        print(f"{table.game}: the feed folds to another {', '.join(unlike)}")
        found["diverged"] += 1
    return +found
