var[,,t,e,i]=location.pathname.split("/");t==="new"?import("./club-FGKITTCM.js"):e==="organise"?import("./club-RXIYLU4V.js"):e==="members"?i?import("./club-BYUDESKO.js"):import("./club-7CNFAOMB.js"):
e==="evenings"?i?import("./club-5UTJIGJD.js"):import("./club-QSQURL6Y.js"):import("./club-X55EHFMC.js");
