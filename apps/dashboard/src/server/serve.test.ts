import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { temporaryFolder } from "@troupe/testing";
import { afterAll, expect, test } from "vitest";
import { reply, startDashboard } from "../dashboard.fixture.js";

const built = temporaryFolder({ "page.js": "", "page.css": "", "icon.svg": "", "other.txt": "" });
afterAll(built.remove);

async function start() {
  const site = await startDashboard({
    scripts: { coder: [reply("Done.")] },
    pageFolder: built.path,
  });
  async function open(path, { token = site.token, headers = {}, body } = {}) {
    const sent = request({
      host: "127.0.0.1",
      port: site.port,
      path: token === null ? path : `${path}?token=${token}`,
      method: body === undefined ? "GET" : "POST",
      headers: { "content-type": "application/json", ...headers },
    });
    const [response] = await once(sent.end(body), "response");
    return response;
  }
  async function fetch(path, options) {
    const response = await open(path, options);
    const body = await text(response);
    const isOldLink = body.includes("<h1>This link is out of date</h1>");
    const refusal = () => (isOldLink ? "wrong_token" : JSON.parse(body).error.code);
    const code = response.statusCode === 200 ? "ok" : refusal();
    return { outcome: `${response.statusCode} ${code}`, headers: response.headers, body };
  }
  return { ...site, open, fetch };
}

const SEND = JSON.stringify({ to: "coder", body: "Do it.", key: "k" });
const EVERY_KIND = [["/"], ["/page.js"], ["/changes"], ["/nothing"], ["/api/send", SEND]];

test("without the token, its own Host and its own Origin, nothing is read or stored", async () => {
  const { fetch, port, token, workspace } = await start();
  const refused = [
    [{ token: null }, "401 wrong_token"],
    [{ token: "" }, "401 wrong_token"],
    [{ token: token.slice(1) }, "401 wrong_token"],
    [{ headers: { host: `other.invalid:${port}` } }, "403 wrong_host"],
    [{ headers: { host: `localhost.other.invalid:${port}` } }, "403 wrong_host"],
    [{ headers: { host: "127.0.0.1" } }, "403 wrong_host"],
    [{ headers: { origin: "https://other.invalid" } }, "403 wrong_origin"],
    [{ headers: { origin: `http://127.0.0.1:${port + 1}` } }, "403 wrong_origin"],
    [{ headers: { origin: "null" } }, "403 wrong_origin"],
  ];
  for (const [path, body] of EVERY_KIND) {
    for (const [options, outcome] of refused) {
      const response = await fetch(path, { ...options, body });
      expect(response.outcome, `${path} ${JSON.stringify(options)}`).toBe(outcome);
      expect(response.body).not.toContain(token);
    }
  }
  expect((await workspace.status({ all: true })).operations).toEqual([]);

  const headers = { host: `localhost:${port}`, origin: `http://localhost:${port}` };
  expect((await fetch("/api/send", { headers, body: SEND })).outcome).toBe("200 ok");
  expect((await workspace.status({ all: true })).operations).toHaveLength(1);
});

test("the page may load only its own files, and holds no inline script or style", async () => {
  const { fetch, url } = await start();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
  const page = await fetch("/");
  for (const { headers } of [page, await fetch("/", { token: null })]) {
    expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(headers["content-security-policy"]).not.toMatch(/unsafe|data:|\*/);
    expect(headers["referrer-policy"]).toBe("no-referrer");
    expect(headers["access-control-allow-origin"]).toBeUndefined();
  }
  expect(page.body).not.toMatch(/<style|style=|<script[^>]*>[^<]/);
  for (const path of ["/other.txt", "/../other.txt", "//", "/api/status"]) {
    expect((await fetch(path)).outcome, path).toBe("404 unknown_path");
  }
});

test("a bad call is refused with its cause, and the engine's errors keep their code", async () => {
  const { fetch } = await start();
  const outcome = async (name, body, headers) =>
    (await fetch(`/api/${name}`, { body, headers })).outcome;
  expect(await outcome("send", "{")).toBe("400 bad_request");
  expect(await outcome("send", '{"to":1}')).toBe("400 bad_request");
  expect(await outcome("send", SEND, { "content-type": "text/plain" })).toBe("400 bad_request");
  expect(await outcome("send", "{}", { "content-length": 2 ** 30 })).toBe("400 bad_request");
  expect(await outcome("close", "{}")).toBe("404 unknown_path");
  expect(await outcome("constructor", "{}")).toBe("404 unknown_path");
  expect(await outcome("thread", '{"id":"t_none"}')).toBe("404 no_such_thread");
});

test("a log is asked for by its check, and a draft is kept where only its owner reads", async () => {
  const { fetch, workspace } = await start();
  const post = (name, body) => fetch(`/api/${name}`, { body: JSON.stringify(body) });
  const log = { thread: "t_none", step: "test", pass: 1, log: "other.txt" };
  expect((await post("checkLog", log)).outcome).toBe("400 bad_request");

  const draft = { key: "../k", name: "send", fields: { text: "Soon" }, about: null, editedAt: 0 };
  await post("saveDraft", { key: draft.key, draft });
  expect(JSON.parse((await post("drafts", {})).body)).toEqual([draft]);
  const folder = join(workspace.root, ".nxs/troupe/dashboard/drafts");
  const [file] = readdirSync(folder).filter((name) => name.endsWith(".json"));
  const modes = [folder, join(folder, file)].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600]);

  await post("send", { to: "nobody", body: "Soon", key: draft.key });
  expect(JSON.parse((await post("drafts", {})).body)).toEqual([draft]);
  await post("send", { to: "coder", body: "Soon", key: draft.key });
  expect(JSON.parse((await post("drafts", {})).body)).toEqual([]);
});

test("changes are streamed as they happen, and closing does not wait for their reader", async () => {
  const site = await start();
  const response = await site.open("/changes");
  const heard = [];
  createInterface(response)
    .on("line", (line) => heard.push(JSON.parse(line)))
    .on("error", () => {});
  const { thread_id: root } = await site.ask("coder");
  for (const kind of ["message", "transcript", "operation"]) {
    await expect.poll(() => heard).toContainEqual({ kind, root });
  }
  await site.stop();
  await expect.poll(() => response.destroyed).toBe(true);
});

test("a port in use is named", async () => {
  const site = await start();
  await expect(site.restart()).rejects.toThrow(`port ${site.port}: it is in use`);
});
