const ORDER = `The test "no cent of an uneven bill is lost" fails under node --test.
Fix the cause in src/ and leave the tests as they are.`;

const FIX = {
  file_path: "src/split-bill.js",
  old_string: "  return Array.from({ length: people }, () => share);",
  new_string: `  const odd = cents % people;
  return Array.from({ length: people }, (_, place) => (place < odd ? share + 1 : share));`,
};

const CAUSE = "splitBill rounded every share down and dropped the odd cents.";

/** What the scripted model says. It reports success only after it has seen the tests pass. */
export function demoScript({ callTool, say }) {
  const bash = (command) => callTool("Bash", { command });
  const nxc = (words, body) => bash(`nxc ${words} - <<'EOF'\n${body}\nEOF`);
  const report = (testRun, body) =>
    /\bfail 0\b/.test(testRun)
      ? nxc("reply", body)
      : nxc("reply --escalate", `The tests do not pass:\n${testRun}`);

  const lead = (seen) => [
    nxc("send --to coder", ORDER),
    say("I will check the work when the coder reports."),
    bash("git diff"),
    bash("node --test"),
    report(seen, `${CAUSE}\nThe first shares now carry them. I read the diff and both tests pass.`),
  ];
  const coder = (seen) => [
    bash("node --test"),
    callTool("Read", { file_path: FIX.file_path }),
    [say(CAUSE), callTool("Edit", FIX)],
    bash("node --test"),
    report(seen, `${CAUSE}\nI changed ${FIX.file_path}, and both tests pass.`),
  ];
  return ({ system, step, lastText }) =>
    (system.includes("You are the lead.") ? lead : coder)(lastText)[step];
}
