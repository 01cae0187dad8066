import{a as b,b as c,c as h,d as g}from"./tournament-T4DWTGIC.js";import"./tournament-SOH5O33M.js";import{a as C,b as L}from"./tournament-CF3MFFWK.js";import"./tournament-M4CDNLFX.js";import"./tournament-2WGNJNX7.js";
import{a as k}from"./tournament-2ZSJ45FU.js";import{J as n,N as i,O as p,R as s,V as u,Y as f,Z as a,d as o,v as t}from"./tournament-SNPB3I4J.js";var d=new k("tables",24,{slow_first:"true"}),m=new URLSearchParams(location.search),N=m.has("table");p(i??t(n,"scorekeeper")??t(n,"organiser"));u("dashboard",r=>{if(!r.role)return f(s("desk.dead"));if(!r.
round)return[a(r),o("p.muted",null,s("desk.none"))];N&&b(Number(m.get("round")),Number(m.get("table"))),N=!1;let{page:e}=d;return[a(r),g(r),c(e),o("div.split",null,L(r,d),d.controls()),C(e,l=>l.in_person&&
h(e?.round??0,l))]});
