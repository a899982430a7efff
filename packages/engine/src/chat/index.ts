import type { ChatApi } from "../api/chat.js";
import type { Binder } from "../workspace/services.js";
import { status, thread, threads } from "./read.js";
import { reply } from "./reply.js";
import { needing } from "./request.js";
import { resume } from "./resume.js";
import { search } from "./search.js";
import { send } from "./send.js";
import { transcript } from "./transcript.js";
import { wait } from "./wait.js";
import { withdraw } from "./withdraw.js";

export function chatApi(bind: Binder): ChatApi {
  return {
    send: bind.method(needing(["to", "body"], send)),
    reply: bind.method(needing(["body"], reply)),
    wait: bind.method(needing(["thread"], wait)),
    resume: bind.method(needing(["thread"], resume)),
    withdraw: bind.method(needing(["thread"], withdraw)),
    search: bind.method(needing(["text"], search)),
    status: bind.method(status),
    threads: bind.method(threads),
    thread: bind.method(thread),
    transcript: bind.stream(transcript),
  };
}
