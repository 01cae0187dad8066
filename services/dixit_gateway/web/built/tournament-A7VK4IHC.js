import{a,b as p,c as f,d as o,f as d,j as r,o as h,r as m}from"./tournament-SNPB3I4J.js";var y=/^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/,g="dixit-host up --host",c=4,l=new Map;function u(e,n){let t=`${e} ${n}`;if(!l.has(t)){l.set(t,void 0);let s=i=>(l.set(t,f(i)?null:i),d(),l.get(t));
a(e,{body:n}).then(s).then(i=>i??p(e,{body:n}).then(s))}return l.get(t)}function k(){return u("/site")?.url!==null||!y.test(location.hostname)?null:o("div.note.stack",null,o("p",null,r("share.only_her\
e")),o("pre",null,g))}function x(e){let n=u("/site");if(n===void 0)return null;let t=(n?.url??location.origin).replace(/\/$/,"")+e,s=({target:i})=>i.select();return o("div.share.stack",null,k()||v(t),
o("p.address",null,t.replace(/^https?:\/\//,"").replace(e,"")),o("div.entry",null,o("input",{readonly:!0,value:t,"aria-label":r("share.link"),onfocus:s}),o("button",{onclick:w},r("share.copy"))))}function B(e,n,t){
m(()=>({title:e,body:[o("p",null,n),x(t)]}))}function v(e){let n=u("/qr",e);return n===null?null:$(n)}function $(e){let n=(e?.size??0)+2*c,s={viewBox:`${-c} ${-c} ${n} ${n}`,role:"img","aria-label":r(
"share.qr")};return o("svg.qr",s,e&&o("path",{d:e.path}))}function w({currentTarget:e}){e.previousElementSibling.select();let n=document.execCommand("copy");n&&e.focus(),h(n?r("share.copied"):r("share\
.copy_yourself"))}export{u as a,k as b,x as c,B as d,$ as e};
