import type { Usage as AgentUsage, UsageUpdate } from "@agentclientprotocol/sdk/unstable";
import { inputOf, NO_USAGE, tokensIn, type Usage } from "@troupe/core";
import type { Reported } from "../turn/transcript.js";

/** Converts the usage that an agent reports into the usage that is counted, and notes what is missing. */
export class Meter {
  /** What the agent has said that its whole session cost. */
  usd = 0;
  #unbilled = 0;
  /** The size of the context, which is that of the newest request. */
  #context: number | undefined;

  hear({ used, cost }: UsageUpdate): void {
    this.#context = used;
    if (cost?.currency.toUpperCase() !== "USD" || !(cost.amount > 0)) return;
    // If the total falls, the agent has restarted its count, as one that counts per process does.
    this.#unbilled += cost.amount >= this.usd ? cost.amount - this.usd : cost.amount;
    this.usd = cost.amount;
  }

  /** For a step in the middle of a prompt. Tokens come only at its end. */
  soFar(): { usage: Usage; reported: Reported } {
    const usd = this.#unbilled;
    this.#unbilled = 0;
    return { usage: NO_USAGE, reported: { usd, uncounted: [] } };
  }

  /** For the end of a prompt, in which the agent was seen to make this many requests. */
  atEnd(given: AgentUsage | null | undefined, requests: number, { goesOn } = { goesOn: false }) {
    const usage = given ? usageOf(given) : NO_USAGE;
    const { reported } = this.soFar();
    // Some agents give the counts of their last request as those of the prompt.
    const isLastOnly = requests > 1 && inputOf(usage) <= (this.#context ?? 0);
    if (requests > 0 && (tokensIn(usage) === 0 || isLastOnly)) reported.uncounted.push("tokens");
    // An agent that knows no price reports zero. The cost is cumulative, so if the turn goes on, a later report can
    // still cover this prompt.
    if (requests > 0 && this.usd === 0 && !goesOn) reported.uncounted.push("usd");
    return { usage, reported };
  }
}

/** The SDK does not check a response. */
const count = (value: unknown) => (Number.isSafeInteger(value) ? Math.max(Number(value), 0) : 0);

/**
 * Agents differ on whether the output count includes thinking, and whether the input count includes the cache.
 * Comparing the parts with the total shows which.
 */
function usageOf(given: AgentUsage): Usage {
  const [input, output] = [count(given.inputTokens), count(given.outputTokens)];
  const [read, written] = [count(given.cachedReadTokens), count(given.cachedWriteTokens)];
  const sum = input + output + read + written;
  const beyond = (count(given.totalTokens) || sum) - sum;
  return {
    input_tokens: input - Math.min(Math.max(-beyond, 0), read + written, input),
    output_tokens: output + Math.min(Math.max(beyond, 0), count(given.thoughtTokens)),
    cache_read_input_tokens: read,
    cache_creation_input_tokens: written,
  };
}
