// The address says which page this is: /c/new, /c/ID, /c/ID/PART or /c/ID/PART/ITEM.

const [, , id, part, item] = location.pathname.split("/");

if (id === "new") import("./new.js");
else if (part === "organise") import("./organise.js");
else if (part === "members") item ? import("./member.js") : import("./ratings.js");
else if (part === "evenings") item ? import("./evening.js") : import("./evenings.js");
else import("./season.js");

export {};
