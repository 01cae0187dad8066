import { acceptLink } from "./access.js";
import { showGame } from "./game.js";
import { showGames } from "./games.js";

acceptLink();
addEventListener("hashchange", () => acceptLink() && location.reload());

const game = location.pathname.split("/")[2];
if (game) showGame(game);
else showGames();
