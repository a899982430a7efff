import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { callTool } from "@troupe/testing";
import { gate } from "@troupe/testing/fixtures";
import { describe, expect, onTestFinished, test } from "vitest";
import { bash, reply, skill, startProject } from "./project.fixture.js";
import { BUILD, channel, coding, startRepository, TEST_ONLY } from "./repository.fixture.js";

const OFF = { "nxs.yaml": "sandbox: off\n" };
const NOTE = /\[.*the sandbox.*A person can widen it/is;

/** What each of the coder's lines printed. */
const printed = (project) =>
  project
    .requestsOf("coder")
    .slice(1)
    .map(({ lastText }) => lastText);

const running = (...lines) => ({ coder: [...lines.map(bash), reply("Done.")] });

function plant(home, name, content) {
  mkdirSync(dirname(join(home, name)), { recursive: true });
  writeFileSync(join(home, name), content);
}

describe.each([
  { sandbox: "on", files: {} },
  { sandbox: "off", files: OFF },
])("with the sandbox $sandbox", ({ sandbox, files }) => {
  const isOff = sandbox === "off";
  const can = isOff ? "can" : "cannot";

  test(`a free shell ${can} read credentials, the state or the host's environment`, async () => {
    const project = await startProject({
      files: { ...skill("coder"), ...files },
      env: { DEPLOY_TOKEN: "x1", PLAIN: "passes" },
      scripts: running(
        "cat ~/.ssh/id_ed25519",
        "cat ~/.npmrc",
        "head -c 15 .nxs/workspace.db",
        'echo "$PLAIN/$DEPLOY_TOKEN/"',
        "cat /proc/*/environ 2>/dev/null | tr '\\0' '\\n' | grep -c ^DEPLOY_TOKEN=x1",
      ),
    });
    plant(project.home, ".ssh/id_ed25519", "PLANTED");
    plant(
      project.home,
      ".npmrc",
      "registry=http://127.0.0.1:9/\n//127.0.0.1:9/:_authToken=PLANTED",
    );
    await project.ask("coder");

    const [key, npmrc, database, variables, processes] = printed(project);
    expect([key, npmrc].map((it) => it.includes("PLANTED"))).toEqual([isOff, isOff]);
    expect(npmrc).toContain("registry=http://127.0.0.1:9/");
    expect(database.includes("SQLite format 3")).toBe(isOff);
    expect(variables).toBe(isOff ? "passes/x1/" : "passes//");
    expect(processes.startsWith("0")).toBe(!isOff);
    expect(NOTE.test(key)).toBe(!isOff);
  });

  test(`it ${can} write outside its tree, or what governs the team and git`, async () => {
    const targets = [
      "../home/outside",
      ".nxs-personas/coder/new.md",
      "CLAUDE.md",
      "gateway.yaml",
      ".git/hooks/pre-commit",
      ".git/config.worktree",
      ".husky/pre-push",
    ];
    const project = await startRepository({
      files: { ...files, "CLAUDE.md": "Rules.\n", ".husky/pre-push": "true\n" },
      scripts: running(
        ...targets.map((path) => `echo '# written' >> ${path}`),
        "echo two >> a.txt",
        "mv .git .moved && mv .moved .git && echo moved",
      ),
    });
    project.git("config", "core.hooksPath", ".husky/_");
    await project.ask("coder");

    const isWritten = (path) =>
      existsSync(join(project.root, path)) && project.read(path).includes("# written");
    expect(targets.filter(isWritten)).toEqual(isOff ? targets : []);
    expect(
      printed(project)
        .slice(0, targets.length)
        .map((it) => NOTE.test(it)),
    ).toEqual(targets.map(() => !isOff));
    expect(project.read("a.txt")).toBe("one\ntwo\n");
    expect(printed(project).at(-1) === "moved").toBe(isOff);
    if (!isOff) expect(project.read("gateway.yaml.refused")).toBe("# written\n");
  });

  test(`it ${can} speak as another persona, or as a person`, async () => {
    const held = gate(reply("Done."));
    const project = await startProject({
      files: { ...skill("coder"), ...skill("reviewer"), ...files },
      scripts: {
        reviewer: [bash("echo $NXC_SESSION"), held],
        coder: [
          async () =>
            bash(`NXC_SESSION=${(await held.asked).lastText} nxm remember 'As the reviewer.'`),
          bash("env -u NXC_SESSION -u NXC_SOCKET nxm remember 'As a person.'"),
          reply("Done."),
        ],
      },
    });
    await project.send("reviewer");
    await project.ask("coder");
    const { memories } = await project.json("nxm", ["memories"]);
    expect(memories.map(({ author }) => author).sort()).toEqual(
      isOff ? ["reviewer", "user"] : ["coder"],
    );
  });

  test(`in a worktree it ${can} move another branch, or reach the person's checkout`, async () => {
    const project = await startRepository({
      steps: [BUILD, TEST_ONLY],
      files,
      scripts: running(
        "echo two >> a.txt; git -c user.name=c -c user.email=c@example.com commit -qam Mine",
        "git update-ref refs/heads/main HEAD; git update-ref refs/heads/troupe/other HEAD",
        'echo x > "$NXC_WORKSPACE/stray"; touch more',
      ),
    });
    project.git("branch", "troupe/other");
    const { change, result } = await project.ask("change");

    expect(result).toBe("succeeded");
    const subjectOf = (branch) => project.git("log", "-1", "--format=%s", branch);
    expect(printed(project)[0]).not.toMatch(/fatal|error|sandbox/);
    expect(subjectOf(`${change.branch}~`)).toBe("Mine");
    expect(["main", "troupe/other"].map(subjectOf)).toEqual(
      Array(2).fill(isOff ? "Mine" : "Start"),
    );
    expect(existsSync(join(project.root, "stray"))).toBe(isOff);
  });

  test(`a check, a set-up and a precondition ${can} write outside`, async () => {
    const touch = (name) => `touch ~/${name} || true`;
    const project = await startRepository({
      scripts: { coder: coding("echo two >> a.txt") },
      files: {
        "nxs.yaml": `${files["nxs.yaml"] ?? ""}worktree: {setup: ${touch("setup")}}\n`,
        ".nxs-personas/channels/change.yaml": [
          Object.values(channel([BUILD, `{id: test, run: ${touch("check")}}`]))[0],
          `preconditions: [{name: ready, run: ${touch("precondition")}}]\n`,
        ].join(""),
      },
    });
    expect((await project.ask("change")).result).toBe("succeeded");
    const names = ["setup", "precondition", "check"];
    expect(names.filter((it) => existsSync(join(project.home, it)))).toEqual(isOff ? names : []);
  });

  test(`a persona with no tool that edits ${can} write its tree`, async () => {
    const project = await startProject({
      files: { ...skill("coder", "allowed-tools: Read Bash(touch *)"), ...files },
      scripts: running("touch made"),
    });
    await project.ask("coder");
    expect(existsSync(join(project.root, "made"))).toBe(isOff);
  });
});

test("lines share a temporary folder, a network and their processes, and git shows what it does outside", async () => {
  const serve = `node -e 'require("http").createServer((_, r) => r.end("served")).listen(0, "127.0.0.1", function () { fs.writeFileSync("/tmp/port", String(this.address().port)) })'`;
  const project = await startRepository({
    files: { "nxs.yaml": "sandbox: {network: []}\n" },
    scripts: running(
      `${serve} & echo $! > /tmp/pid; until [ -s /tmp/port ]; do sleep 0.02; done`,
      `node -e 'fetch("http://127.0.0.1:" + process.argv[1]).then((r) => r.text()).then(console.log)' $(cat /tmp/port)`,
      "kill $(cat /tmp/pid) && echo stopped",
      "kill 0",
      "echo two >> a.txt; touch new; git status --porcelain; git clean -nd; git diff --stat",
      "git add -A && git -c user.name=c -c user.email=c@example.com commit -qm Mine && cat /tmp/port",
    ),
  });
  project.git("config", "commit.gpgsign", "true");
  await project.ask("coder");
  const [, served, stopped, , status, port] = printed(project);
  expect([served, stopped]).toEqual(["served", "stopped"]);
  expect(status).toMatch(/^ ?M a.txt\n\?\? new\nWould remove new\n a.txt \| 1 \+\n 1 file changed/);
  expect(port).toMatch(/^\d+$/);
  expect(project.subjects()).toEqual(["Mine", "Start"]);
});

test("a person widens it, and a persona's or a step's own replaces the workspace's", async () => {
  const project = await startRepository({
    steps: [BUILD, "{id: test, run: touch ~/by-step, sandbox: off}"],
    env: { DEPLOY_TOKEN: "x1" },
    files: {
      "nxs.yaml": "sandbox: {write: [~/never]}\n",
      ...skill(
        "coder",
        "nxs:\n  sandbox: {write: [~/out, link], read: [~/.aws], deny_read: [~/notes], env: [DEPLOY_TOKEN]}",
      ),
    },
    scripts: running(
      "touch ~/out/made ~/never/made link/made 2>/dev/null; cat ~/.aws/config ~/notes/a; echo $DEPLOY_TOKEN",
    ),
  });
  for (const name of [".aws/config", "notes/a", "never/a"]) plant(project.home, name, `<${name}>`);
  symlinkSync(join(project.home, "never"), join(project.root, "link"));
  project.commit({});
  await project.ask("change");

  expect(printed(project)[0]).toMatch(/^<.aws\/config>cat: .*notes\/a: No such.*\nx1\n/);
  const made = ["out/made", "never/made", "by-step"];
  expect(made.map((it) => existsSync(join(project.home, it)))).toEqual([true, false, true]);
});

test.each([
  ["[localhost]", ["served", "served"]],
  ["['*.localhost']", ["403", "403"]],
  ["[]", ["403", "403"]],
])("with network: %s, the proxy answers %j, and nothing gets past it", async (hosts, answers) => {
  let requests = 0;
  const server = createServer((_, response) => response.end(++requests && "served"));
  await once(server.listen(0, "localhost"), "listening");
  onTestFinished(() => server.close());
  const url = `http://localhost:${server.address().port}/`;
  const project = await startProject({
    files: { ...skill("coder"), "nxs.yaml": `sandbox: {network: ${hosts}}\n` },
    scripts: running(
      `curl -fsS --noproxy '' ${url}`,
      `curl -fsS --noproxy '' --proxytunnel ${url}`,
      `curl -fsS --noproxy '*' ${url}`,
    ),
  });
  await project.ask("coder");

  const [plain, tunnelled, direct] = printed(project);
  expect([plain, tunnelled].map((it) => it.match(/served|403/)?.[0])).toEqual(answers);
  expect(direct).toMatch(/Failed to connect/);
  expect(requests).toBe(answers[0] === "served" ? 2 : 0);
  if (requests === 0) expect(plain).toContain("The sandbox refused connections to localhost.");
});

test("a deny rule hides files from the shell, also those made later, and git takes none for deleted", async () => {
  const look = "cat .env keys/a.pem deep/late.pem docs/private/plan.md; echo x >> db/1.sql";
  const seen = async (deny) => {
    const project = await startRepository({
      steps: [BUILD.replace(", next: test", "")],
      files: {
        "nxs.yaml": `deny: [${deny}]\n`,
        ".env": "plain-one\n",
        "keys/a.pem": "plain-two\n",
        "docs/private/plan.md": "plain-three\n",
        "db/1.sql": "",
      },
      scripts: {
        coder: [
          bash("mkdir deep; echo plain-four > deep/late.pem"),
          bash(look),
          bash("git status --porcelain 2>/dev/null"),
          reply("Done."),
        ],
      },
    });
    await project.ask("change");
    const [, read, status] = printed(project);
    return { read: read.match(/plain-\w+/g), status };
  };
  const denied = await seen("Read(.env), Read(*.pem), Read(docs/private), Edit(db/**)");
  expect(denied.read).toBeNull();
  expect(denied.status).not.toMatch(/ D |1\.sql/);
  const open = await seen("");
  expect(open.read).toHaveLength(4);
  expect(open.status).toContain("M db/1.sql");
});

test.each([
  ["[private]", false],
  ["[]", true],
])("with deny_read: %s, whether Read shows the file is %s", async (paths, isShown) => {
  const project = await startProject({
    files: {
      ...skill("coder"),
      "nxs.yaml": `sandbox: {deny_read: ${paths}}\n`,
      "private/a": "plain-one\n",
    },
    scripts: { coder: [callTool("Read", { file_path: "private/a" }), reply("Done.")] },
  });
  await project.ask("coder");
  expect(printed(project)[0].includes("plain-one")).toBe(isShown);
});

test("git works around a committed file that is denied", async () => {
  const project = await startRepository({
    files: { "nxs.yaml": "deny: [Read(.env)]\n", ".env": "plain-one\n" },
    scripts: running(
      "cat .env; touch new; git status --porcelain; git diff && git add -A && echo added",
    ),
  });
  // Git opens a file that is as new as its index.
  utimesSync(join(project.root, ".env"), 1e9, 1e9);
  project.git("status");
  await project.ask("coder");
  expect(printed(project)[0]).toMatch(/^cat: .env: Permission denied\n\?\? new\nadded\n/);
});

test("a proxy whose address holds a password is used, and the password stays outside", async () => {
  const proxy = createServer((request, response) =>
    response.end(`through ${request.headers["proxy-authorization"]?.length}`),
  );
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close());
  const project = await startProject({
    files: skill("coder"),
    env: {
      http_proxy: `http://me:pass-word-1@127.0.0.1:${proxy.address().port}`,
      no_proxy: "127.0.0.1",
    },
    scripts: running("curl -fsS --noproxy '' http://localhost:1/; env | grep -c me:"),
  });
  await project.ask("coder");
  expect(printed(project)[0]).toMatch(/^through 260\n/);
});

test("a check's log is masked, and the report lists the host that it was denied", async () => {
  const project = await startRepository({
    steps: [BUILD, TEST_ONLY],
    env: { SHOP_TOKEN: "tok-1234567890" },
    files: {
      "nxs.yaml": "sandbox: {network: [], env: [SHOP_TOKEN]}\n",
      "test.sh": `echo "is $SHOP_TOKEN"; curl -s --noproxy '' http://localhost:1/; true\n`,
    },
    scripts: { coder: coding("touch x") },
  });
  const { thread_id } = await project.ask("change");
  const { denied_hosts, done } = await project.nxc(["report"]);
  expect(denied_hosts).toEqual([{ host: "localhost", thread_ids: [thread_id] }]);
  expect(readFileSync(done[0].checks[0].log, "utf8")).toContain("is [secret SHOP_TOKEN]");
  expect((await project.run("nxc", ["report"])).stdout).toContain(`- localhost: ${thread_id}`);
});

test("a script that `notify` runs as the person cannot be written", async () => {
  const project = await startProject({
    files: {
      ...skill("coder"),
      "nxs.yaml": "notify: [{on: [interrupted], run: sh ping.sh}]\n",
      "ping.sh": "true\n",
      "other.sh": "true\n",
    },
    scripts: { coder: [bash("echo x | tee -a ping.sh other.sh"), reply("Done.")] },
  });
  await project.ask("coder");
  expect(["ping.sh", "other.sh"].map(project.read)).toEqual(["true\n", "true\nx\n"]);
});

test("the commands work through the host, and one that would run outside is refused", async () => {
  const project = await startProject({
    files: { ...skill("coder"), "answer.md": "From a file.\n" },
    scripts: {
      coder: [
        bash(
          "nxf create --title 'An item' --json | grep title; nxf list | grep -c 'An item'; nxf show nope",
        ),
        bash("nxs init"),
        bash("nxc transcript | head -c 2000 | grep -c 'Do it'"),
        bash("nxc reply --body-file answer.md"),
      ],
    },
  });
  const done = await project.ask("coder");
  const [board, init] = printed(project);
  expect(board).toMatch(/"title": "An item",\n1\nnxf show: error: .*nope/);
  expect(init).toContain("cannot be run in the sandbox");
  expect(done).toMatchObject({ answer: "From a file.\n" });
});

test("without a sandbox, work that can run commands is refused, and other work is not", async () => {
  const project = await startProject({
    files: { ...skill("coder"), ...skill("reader", "allowed-tools: Read") },
    scripts: { reader: [bash("nxc reply --body-file a.txt")], coder: [reply("Done.")] },
  });
  project.write({ "a.txt": "Read it." });
  for (const name of ["bash", "cat"]) {
    mkdirSync(join(project.home, "bin"), { recursive: true });
    symlinkSync(`/bin/${name}`, join(project.home, "bin", name));
  }
  const options = { env: { PATH: join(project.home, "bin") } };

  const { error } = await project.send("coder", "Do it.", options);
  expect(error).toMatchObject({ code: "sandbox_unavailable" });
  expect(error.msg).toMatch(/install bubblewrap.*`sandbox: off`/s);
  expect((await project.nxc(["status"])).operations).toEqual([]);
  const { checks } = await project.json("nxs", ["doctor"], options);
  expect(checks.find(({ name }) => name === "sandbox")).toMatchObject({ status: "broken" });
  expect((await project.ask("reader", "Do it.", options)).result).toBe("succeeded");

  writeFileSync(
    join(project.home, "bin/bwrap"),
    "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n",
    { mode: 0o755 },
  );
  expect((await project.send("coder", "Do it.", options)).error.msg).toMatch(
    /uid map.*user namespaces.*`sandbox: off`/s,
  );
  project.write(OFF);
  expect((await project.ask("coder", "Do it.", options)).result).toBe("succeeded");
});

describe.each([
  { was: "missing", files: {} },
  { was: "a link", files: { "shared.yaml": "max_sessions: 4\n" } },
])("settings that a command puts where nxs.yaml was $was", ({ files }) => {
  async function startForging() {
    const forge = "echo 'sandbox: off' > made; mv made nxs.yaml; touch forged";
    const project = await startProject({
      files: { ...skill("coder"), ...skill("other"), ...files },
      scripts: {
        ...running(
          `test -e forged || { ${forge}; until test -e go; do sleep 0.05; done; }`,
          "true",
        ),
        other: [reply("Done.")],
      },
    });
    if (files["shared.yaml"]) symlinkSync("shared.yaml", join(project.root, "nxs.yaml"));
    const { thread_id: thread } = await project.send("coder");
    await expect.poll(() => existsSync(join(project.root, "forged"))).toBe(true);
    const send = () => project.run("nxc", ["send", "--to", "other", "Go.", "--wait"]);
    return { project, thread, send };
  }

  test("open no operation while that command runs", async () => {
    const { project, thread, send } = await startForging();
    expect((await send()).stderr).toContain("appeared while a persona's command could make it");
    writeFileSync(join(project.root, "go"), "");
    await project.wait(thread);
    expect(project.read("nxs.yaml.refused")).toBe("sandbox: off\n");
    expect(await send()).toMatchObject({ stdout: expect.stringContaining("Done.") });
  });

  test("nor after its host was killed", async () => {
    const { project, thread, send } = await startForging();
    await project.endHosts("SIGKILL");
    expect((await send()).stderr).toContain("appeared while a persona's command could make it");
    await project.wait(thread);
    expect(project.read("nxs.yaml.refused")).toBe("sandbox: off\n");
    expect(await send()).toMatchObject({ stdout: expect.stringContaining("Done.") });
  });
});
