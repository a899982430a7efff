import type { Area } from "./area.js";

export const hook: Area = { commands: {}, topics: {} };
