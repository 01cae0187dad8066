// Prints, for each file, what the AsyncAPI parser finds wrong with it.

import { readFileSync } from "node:fs";
import { Parser } from "@asyncapi/parser";

const WARNING = 1;
const parser = new Parser();
const faults = [];
for (const file of process.argv.slice(2)) {
  const found = await parser.validate(readFileSync(file, "utf8"));
  const serious = found.filter(({ severity }) => severity <= WARNING);
  faults.push(serious.map(({ path, message }) => `${path.join(".")}: ${message}`));
}
console.log(JSON.stringify(faults));
