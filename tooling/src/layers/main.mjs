import { ROOT } from "../checkout.mjs";
import { checkLayers } from "./check.mjs";
import { readPackages } from "./read-packages.mjs";

const packages = readPackages(process.argv[2] ?? ROOT);
const problems = checkLayers(packages);
if (problems.length > 0) {
  console.error(problems.join("\n"));
  process.exitCode = 1;
} else {
  console.log(`${packages.length} packages keep to their layers.`);
}
