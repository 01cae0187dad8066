import{G as r,d as e,h as l}from"./tournament-SNPB3I4J.js";var i=10;function s(t,n){let c=t.toReversed().map(o=>e("div.note",{key:o.number},e("p",null,e("time",null,r(o.time)),e("bdi",null,o.text)),n&&l("close",n.label,()=>n.act(o))));return e("div.announceme\
nts",{"aria-live":"polite",tabindex:t.length>0&&0},c)}setInterval(()=>{for(let t of document.querySelectorAll(".announcements p")){let n=t.scrollTop+t.clientHeight>=t.scrollHeight-2;t.scrollTop=n?0:t.
scrollTop+t.clientHeight}},i*1e3);export{s as a};
