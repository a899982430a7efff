import type { Area } from "./area.js";

export const workflow: Area = { commands: {}, topics: {} };
