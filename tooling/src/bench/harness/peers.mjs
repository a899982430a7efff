import { join } from "node:path";
import { installOnDemand } from "../../checkout/on-demand.mjs";

export const VERSIONS = {
  langgraph: "1.7.5",
  openskills: "1.5.0",
  // The last version that runs on Node 20.
  skills: "1.5.18",
};

/** LangGraph's checkpointer is handed a connection from our own build of SQLite, so no second build is compiled. */
export function installLangGraph() {
  return installOnDemand(`langgraph-${VERSIONS.langgraph}`, {
    "@langchain/langgraph": VERSIONS.langgraph,
    "@langchain/langgraph-checkpoint": "1.2.3",
    "@langchain/langgraph-checkpoint-sqlite": "1.0.4",
    "@langchain/core": "1.5.1",
  });
}

/** The script of a package's command of the same name. */
export function installCommand(name) {
  const version = VERSIONS[name];
  return join(installOnDemand(`${name}-${version}`, { [name]: version }), ".bin", name);
}
