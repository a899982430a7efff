// This is separate from `workspace.ts`, because a stand-in may import only types from that file.
import type { SimulatedWorkspace } from "./workspace.js";

/** By root, the workspaces of the run that is being played. Git is told nothing else about its caller. */
export const checkouts = new Map<string, SimulatedWorkspace>();
