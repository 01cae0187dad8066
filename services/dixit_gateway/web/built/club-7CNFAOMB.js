import{G as l,L as u,M as o,O as g,P as b,Q as c,R as d,S as p,c as e,m as a,r as t}from"./club-MOTNWAY7.js";var y=new l("/members");function M(r){let m=r.filter(n=>n.games),s=Math.min(...m.map(n=>n.rating-n.uncertainty)),i=Math.max(...m.map(n=>n.rating+n.uncertainty))-s,f=({rating:n,uncertainty:v})=>{let L={
"--at":(n-s)/i,"--reach":v/i};return e("div.range",{style:L})},h=r.map(n=>e("tr",{key:n.member,class:n.rank&&n.rank<=3&&"podium"},e("td.rank.number",null,n.rank?a(n.rank):"–"),e("th",{scope:"row"},b(
n)),e("td.roomy",null,n.games>0&&f(n)),e("td.number",null,n.games?c(n):"–"),e("td.number.muted",null,a(n.games)))),k=[[t("rank"),"number"],[t("member")],[t("range"),"roomy"],[t("rating"),"number"],[
t("games.title"),"number"]];return d(k,h)}g(r=>{let{page:m}=y;return m?r.members?[e("div.split",null,e("h2",null,t("ratings")),y.controls()),M(m.rows),e("p.muted.small",null,t("ratings.about")),p("mem\
bers")]:o(t("members.empty"),t("members.empty.about")):u()});
