import { expect, test } from "vitest";
import { operation, refusal } from "./operation.fixture.js";

function working(options) {
  const op = operation(options);
  op.send("coder");
  op.start("s_1");
  return op;
}

test("a silent session is reminded once, and then escalated for with its last words", () => {
  const op = working();
  op.end("s_1");
  expect(op.session("s_1").inbox).toEqual([{ kind: "reminder" }]);
  op.start("s_1");
  op.end("s_1", { kind: "ended" }, "I think it works");
  expect(op.thread("t_1")).toMatchObject({ escalated: true, substituted: true });
  expect(op.messages.at(-1).body).toBe("coder|no-answer|I think it works");
  expect(op.turns).toEqual([]);
});

test("a session that has used up max_turns is escalated for, and starts afresh when asked again", () => {
  const op = working({ settings: { maxTurns: 2 } });
  op.request("s_1");
  op.request("s_1");
  op.end("s_1");
  expect(op.messages.at(-1).body).toBe("coder|max-turns|");
  expect(op.session("s_1").requests).toBe(0);
});

test("a session that cannot go on is escalated for without a reminder", () => {
  const op = working();
  op.end("s_1", { kind: "stuck", reason: "The model refused." });
  expect(op.messages.at(-1).body).toBe("coder|stuck|");
});

test("an interrupted session waits for a person to resume it", () => {
  const op = working();
  expect(() => op.resume()).toThrow(refusal("not_interrupted"));
  op.end("s_1", { kind: "interrupted", code: "key_refused", msg: "no" });
  expect(op.turns).toEqual([]);
  expect(op.reply({ thread: "t_1" }).warnings).toMatchObject([{ code: "operation_interrupted" }]);
  expect(() => op.resume("s_1")).toThrow(refusal("people_only"));
  op.resume();
  expect(op.turns).toEqual(["s_1"]);
  expect(op.session("s_1").cause).toBeNull();
});

test("a failure after the answer interrupts nothing", () => {
  const op = working();
  op.reply({ as: "s_1" });
  op.end("s_1", { kind: "interrupted", code: "unexpected", msg: "no" });
  expect(op.state.operation.open).toBe(false);
});

test("a command from the host that repeats or comes late changes nothing", () => {
  const op = working();
  expect(op.start("s_1").facts).toEqual([]);
  op.end("s_1");
  const late = { type: "end-turn", session: "s_1", turn: 1, outcome: { kind: "ended" } };
  expect(op.run(late).facts).toEqual([]);
});
