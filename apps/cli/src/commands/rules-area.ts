import type { Area } from "./area.js";

export const rules: Area = { commands: {}, topics: {} };
