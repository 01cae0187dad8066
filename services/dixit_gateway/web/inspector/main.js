import { acceptLink } from "./access.js";
import { showGame } from "./game.js";
import { showGames } from "./games.js";

acceptLink();
addEventListener("hashchange", () => location.reload());

const game = location.pathname.split("/")[2];
if (game) showGame(game);
else showGames();
