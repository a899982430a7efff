import type { TeamApi } from "../api/team.js";
import type { Binder } from "../workspace/services.js";
import { list } from "./listing.js";
import { prime, prompt } from "./prompts.js";

export function teamApi(bind: Binder): TeamApi {
  return { list: bind.method(list), prime: bind.method(prime), prompt: bind.method(prompt) };
}
