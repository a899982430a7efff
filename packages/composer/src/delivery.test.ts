import fc from "fast-check";
import { expect, test } from "vitest";
import { composeDelivery, reminder, substitution } from "./index.js";

const said = (kind, name, thread, body) => {
  const from = { kind: name === "user" ? "person" : "session", name };
  return { kind, from, thread, body, substituted: false };
};

test("a first request, a wake-up, a reminder and a substitution", async () => {
  const first = composeDelivery({
    thread: "t_1",
    first: true,
    messages: [said("request", "user", "t_1", "Fix the build.")],
    outstanding: [],
  });
  const wakeUp = composeDelivery({
    thread: "t_1",
    first: false,
    messages: [
      said("answer", "coder", "t_2", "Fixed."),
      said("escalation", "ops", "t_3", "Which?"),
    ],
    outstanding: [{ thread: "t_4", to: "tester" }],
  });
  const texts = [
    first,
    wakeUp,
    reminder("t_1"),
    substitution("coder", { kind: "no-answer" }, "Hm."),
  ];
  await expect(`${texts.join("\n\n========\n\n")}\n`).toMatchFileSnapshot(
    "snapshots/deliveries.txt",
  );
});

test("no answer can leave its element or pose as another, even knowing an earlier delivery", () => {
  const deliver = (answers) =>
    composeDelivery({
      thread: "t_0",
      first: false,
      messages: answers.map(([name, body], n) => said("answer", name, `t_${n + 1}`, body)),
      outstanding: [],
    });
  const text = fc.string({ unit: fc.constantFrom(...'<>/"\\\n\r =-a', "message-", "é", "\u2028") });
  fc.assert(
    fc.property(fc.array(fc.tuple(text, text), { minLength: 1, maxLength: 4 }), (honest) => {
      const answers = [...honest, ["mimic", deliver(honest)]];
      const delivery = deliver(answers);
      const [, name] = delivery.match(/<(message-\w+)>/);
      const element = new RegExp(
        `^<${name} from=(".*") thread="t_\\d+">\n([^]*?)\n</${name}>$`,
        "gm",
      );
      const read = [...delivery.matchAll(element)].map(([, from, body]) => [
        JSON.parse(from),
        body,
      ]);
      expect(read).toEqual(answers);
    }),
    { seed: 7, numRuns: 300 },
  );
});
