import type { BoardApi } from "../api/board.js";
import type { Binder } from "../workspace/services.js";
import { blocked, boardPrime, list, next, search, show } from "./read.js";
import { claim, close, create, setDependency, update } from "./write.js";

export { checkRefs } from "./find.js";

export function boardApi(bind: Binder): BoardApi {
  return {
    create: bind.method(create),
    list: bind.method(list),
    show: bind.method(show),
    next: bind.method(next),
    blocked: bind.method(blocked),
    claim: bind.method(claim),
    update: bind.method(update),
    close: bind.method(close),
    addDependency: bind.method(setDependency(true)),
    removeDependency: bind.method(setDependency(false)),
    search: bind.method(search),
    prime: bind.method(boardPrime),
  };
}
