export { decideToForget, decideToRemember } from "./decide.js";
export {
  CONVENTION,
  inOrder,
  type Memory,
  type MemoryFact,
  type MemoryRecord,
  mergeMemory,
} from "./memory.js";
export { POINTER, withoutPointer } from "./pointer.js";
export { recall } from "./recall.js";
export { memorySection, withoutConventions } from "./section.js";
