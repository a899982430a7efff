import type { MemoryApi } from "../api/memory.js";
import type { Binder } from "../workspace/services.js";
import { forget, list, memoryPrime, recall, remember } from "./notes.js";

export function memoryApi(bind: Binder): MemoryApi {
  return {
    remember: bind.method(remember),
    recall: bind.method(recall),
    list: bind.method(list),
    forget: bind.method(forget),
    migrate: bind.method(async (call, options?: { dryRun?: boolean }) =>
      (await import("./migrate.js")).migrate(call, options),
    ),
    prime: bind.method(memoryPrime),
  };
}
