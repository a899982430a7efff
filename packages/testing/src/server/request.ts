/** A content block as it was sent. Which fields it has depends on its type. */
export interface RequestBlock {
  type: string;
  text?: string;
  id?: string;
  tool_use_id?: string;
  content?: string | RequestBlock[];
  thinking?: string;
  [field: string]: unknown;
}

export interface RequestMessage {
  role: "user" | "assistant" | "system";
  content: string | RequestBlock[];
}

export interface RequestBody {
  model: string;
  max_tokens: number;
  messages: RequestMessage[];
  system?: string | RequestBlock[];
  tools?: { name: string; [field: string]: unknown }[];
  stream?: boolean;
  [field: string]: unknown;
}

export interface ScriptedRequest {
  body: RequestBody;
  headers: Record<string, string | string[] | undefined>;
  model: string;
  /** The text of the system prompt's blocks, joined. */
  system: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** The number of assistant messages so far: 0 in a conversation's first request. */
  step: number;
  /** The text and tool results of the last user message, joined. */
  lastText: string;
}

type Content = string | RequestBlock[] | undefined;

export function blocksOf(content: Content): RequestBlock[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}

export interface Turn {
  role: RequestMessage["role"];
  /** The index of its first message. */
  index: number;
  blocks: RequestBlock[];
}

/** The API reads consecutive messages of one role as a single turn. */
export function turnsOf(messages: readonly RequestMessage[]): Turn[] {
  const turns: Turn[] = [];
  for (const [index, { role, content }] of messages.entries()) {
    const last = turns.at(-1);
    if (last?.role === role) last.blocks.push(...blocksOf(content));
    else turns.push({ role, index, blocks: [...blocksOf(content)] });
  }
  return turns;
}

function textOf(content: Content): string {
  return blocksOf(content)
    .flatMap((block) => (block.type === "tool_result" ? textOf(block.content) : (block.text ?? [])))
    .join("\n\n");
}

export function describeRequest(
  body: RequestBody,
  headers: ScriptedRequest["headers"],
): ScriptedRequest {
  return {
    body,
    headers,
    model: body.model,
    system: textOf(body.system),
    tools: (body.tools ?? []).map((tool) => tool.name),
    step: body.messages.filter((message) => message.role === "assistant").length,
    lastText: textOf(turnsOf(body.messages).findLast((turn) => turn.role === "user")?.blocks),
  };
}
