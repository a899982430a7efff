import type { ChatApi } from "../api/chat.js";
import type { Binder } from "../workspace/services.js";
import { status, thread, threads } from "./read.js";
import { search } from "./search.js";
import { transcript } from "./transcript.js";
import { wait } from "./wait.js";
import { withdraw } from "./withdraw.js";
import { reply, resume, send } from "./write.js";

export function chatApi(bind: Binder): ChatApi {
  return {
    send: bind.method(send),
    reply: bind.method(reply),
    wait: bind.method(wait),
    resume: bind.method(resume),
    withdraw: bind.method(withdraw),
    search: bind.method(search),
    status: bind.method(status),
    threads: bind.method(threads),
    thread: bind.method(thread),
    transcript: bind.stream(transcript),
  };
}
