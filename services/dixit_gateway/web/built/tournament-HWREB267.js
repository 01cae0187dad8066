import{a as g,b as $}from"./tournament-Z6RJRKVE.js";import"./tournament-SOH5O33M.js";import{a as k}from"./tournament-Z6QOBIBG.js";import"./tournament-2ZSJ45FU.js";import{A as s,F as d,I as h,J as e,
O as i,R as m,V as b,Z as f,d as t,u as c,v as a,w as p}from"./tournament-SNPB3I4J.js";var l=Number(location.pathname.split("/")[4]),_=Number(new URLSearchParams(location.search).get("round")),w=new URLSearchParams(location.hash.slice(1)).get("slip")??void 0,S=a(e,"phone")??c();p(e,"pho\
ne",S);i(a(e,"entrant")??S);b("narrow",n=>{let u=n.draw?.round??n.round,r=_||u,o=r&&r<=u?g(r,l):null,y=`/t/${e}/score?round=${r}&table=${l}`,N=a(e,"organiser")??a(e,"scorekeeper");return[f(n),k(n.announcements),
t("section.panel.hero.stack.at-table",null,r>0&&t("p.muted",null,d(h(n,r),r)),t("h2",null,s("table",{table:l})),o===null&&t("p.muted",null,m("table.none")),o?.state==="drawn"&&!n.next_round_at&&t("p.m\
uted",null,m("me.drawn")),o&&$(n,r,o,w)),t("div.row.centred",null,N&&o?.result&&t("a.button.primary",{href:y},m("desk.enter")),n.you&&t("a.button",{href:`/t/${e}/me`},s("my_page")),t("a.button",{href:`\
/t/${e}`},s("standings")))]});
