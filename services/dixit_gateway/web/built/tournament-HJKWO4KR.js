var[,,i,e]=location.pathname.split("/");i==="new"?import("./tournament-25KUALBE.js"):e==="organise"?import("./tournament-UTZY7TSU.js"):e==="score"?import("./tournament-P6YSMONH.js"):e==="print"?import("./tournament-DU3OBJYT.js"):
e==="table"?import("./tournament-HWREB267.js"):e?import("./tournament-NBXSG7RT.js"):import("./tournament-ZH2ZYKGT.js");
