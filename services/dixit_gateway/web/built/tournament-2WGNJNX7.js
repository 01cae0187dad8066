import{d as t}from"./tournament-SNPB3I4J.js";var u=80,s=2*2e3;function d(n){return e=>{e.preventDefault();let o=new FormData(e.currentTarget);n(Object.fromEntries(Array.from(o,([c,r])=>[c,String(r)])))}}function m(n,e){return t("label.field",null,
n,t("input",{autocomplete:"off",dir:"auto",...e}))}function f(n,e){return m(n,{...{name:"name",required:!0,maxlength:u},autocomplete:"nickname",...e})}function g(n,e,o,c){let r=({target:a})=>c(a.value),
l=o.map(([a,i])=>t("option",{key:a,value:a},i));return t("label.field",null,n,t("select",{value:e,onchange:r},l))}function h(n,e,o){return t("label.check",null,t("input",{type:"checkbox",checked:e,onchange:({
target:r})=>o(r.checked)}),n)}export{s as a,d as b,m as c,f as d,g as e,h as f};
