"""The stated limits. Each has a refusal that names it."""

TEXT_CHARACTERS = 2_000
NAME_CHARACTERS = 40
REF_CHARACTERS = 200
COMMAND_ID_CHARACTERS = 128
COMMAND_BYTES = 64 * 1024
SHORTEST_TOKEN = 22
LONGEST_TOKEN = 512

LONGEST_DEADLINE_SECONDS = 8 * 7 * 24 * 3600
HIGHEST_TARGET_SCORE = 500
MOST_TURNS_EACH = 20
# An explanation of the last round, or a rematch, may follow a game's end for this long.
AFTERWORD_SECONDS = 3600
# Past this many events a game takes only the commands that bring it to an end.
EVENTS_PER_GAME = 20_000

DECK_CARDS = 2_000
MIXED_DECKS = 12

CHAT_MESSAGES = 2_000
# The rest are left for those who play.
CHAT_MESSAGES_FOR_SPECTATORS = 1_500
