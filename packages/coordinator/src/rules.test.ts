import { expect, test } from "vitest";
import { operation } from "./operation.fixture.js";

test("a command of an ACP agent hands over the rules that it prints, and no other that is due", () => {
  const guards = [{ kind: "guidance_acknowledged", subject: "on.reply" }];
  const op = operation({
    personas: { coder: { runtime: "agent", guards } },
    settings: { runtimes: { agent: { acp: ["agent"] } } },
  });
  op.catalogue.rule = (subject) => ({ hash: `hash of ${subject}`, text: subject });
  op.send("coder");
  const session = op.of("coder");
  op.start(session);
  op.run({ type: "ask-for-rules", session, subjects: ["on.edit"], via: "held", call: "Edit" });

  op.run({ type: "ask-for-rules", session, subjects: ["in.menu"], via: "menu" });
  expect(op.reply({ as: session }).message).toBeUndefined();
  expect(op.reply({ as: session }).message).toBeDefined();
  expect(op.session(session)).toMatchObject({
    readings: [{ subject: "in.menu" }, { subject: "on.reply" }],
    rulesDue: [{ subject: "on.edit" }],
  });
});
