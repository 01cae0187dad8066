// The address says which page this is: /t/new, /t/ID, or /t/ID/ and a part.

const [, , id, part] = location.pathname.split("/");

if (id === "new") import("./new.js");
else if (part === "organise") import("./organiser.js");
else if (part === "score") import("../room/score.js");
else if (part === "print") import("../room/print.js");
else if (part === "table") import("../room/table.js");
else if (part) import("./entrant.js");
else import("./standings.js");

export {};
