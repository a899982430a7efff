import { errorMessage } from "@troupe/core";
import type { OperationView } from "@troupe/engine";
import { useEffect, useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { compose, Send } from "../actions/send.js";
import { Badge, Problem } from "../parts/basics.js";
import { connection } from "../state/connection.js";
import { type Live, useCall, when } from "../state/live.js";
import { link, route, view } from "../state/route.js";
import { BoardView } from "../views/board/view.js";
import { InboxView, idsOf, type Waiting } from "../views/inbox/view.js";
import { OperationsView } from "../views/operations/view.js";
import { ReportView } from "../views/report.js";
import { RulesView } from "../views/rules.js";
import { SchedulesView } from "../views/schedules.js";
import { TeamView } from "../views/team.js";
import { UsageView } from "../views/usage.js";
import { Help, onKey, showHelp, VIEWS } from "./keys.js";
import { ConnectionTrouble, Outcomes } from "./notices.js";

export function App() {
  const [, ...path] = route.value;
  const status = useCall("status", {}, when("operation", "heartbeat"));
  const root = useCall("workspace", {}).data?.root ?? "";
  const folder = root.split("/").at(-1);
  const { waiting, error } = useWaiting(status.data?.operations);
  const count = waiting ? idsOf(waiting).length : 0;
  const state = connection.value;

  useEffect(() => {
    document.title = `${count > 0 ? `(${count}) ` : ""}${folder} · Troupe`;
  }, [count, folder]);
  useLayoutEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return (
    <>
      <header class="top">
        <b title={root}>{folder}</b>
        <nav class="tabs" aria-label="Views">
          {VIEWS.map((title) => {
            const name = title.toLowerCase();
            return (
              <a
                key={name}
                href={link(name)}
                aria-current={name === view.value ? "page" : undefined}
              >
                {title} {name === "inbox" && count > 0 && <span class="pill">{count}</span>}
              </a>
            );
          })}
        </nav>
        <Badge tone={state === "live" ? "done" : "quiet"} label={state} />
        <button type="button" aria-label="Keys" title="Keys" onClick={showHelp}>
          ?
        </button>
        <button type="button" class="primary" title="Key: n" onClick={() => compose()}>
          Send work…
        </button>
      </header>
      <ConnectionTrouble />
      <Problem text={status.error ?? error} />
      {status.data?.warnings?.map(({ msg }) => (
        <p key={msg} class="trouble">
          {msg}
        </p>
      ))}
      <main key={view.value} tabIndex={-1}>
        {waiting && <View name={view.value} path={path} waiting={waiting} />}
      </main>
      <Send />
      <Help />
      <Outcomes />
    </>
  );
}

/** All that waits for the reader, once each part of it has been read or has failed to be. */
function useWaiting(open: OperationView[] | undefined): { waiting?: Waiting; error?: string } {
  // Reading the failures costs as much as a week's report, so it is done only when they can have changed.
  const failed: Live<OperationView[]> = useCall(
    "failures",
    {},
    (change) =>
      change.kind === "operation" &&
      Boolean(change.failed || failed.data?.some(({ root }) => root === change.root)),
  );
  const workflows = useCall("instances", {}, when("workflow"));
  const isRead = [failed, workflows].every(({ data, error }) => data ?? error);
  const lists = { failures: failed.data ?? [], instances: workflows.data?.instances ?? [] };
  return {
    waiting: open && isRead ? { open, ...lists } : undefined,
    error: failed.error ?? workflows.error,
  };
}

function View({ name, path, waiting }: { name: string; path: string[]; waiting: Waiting }) {
  const { open, instances } = waiting;
  const [failure] = useErrorBoundary();
  if (failure) return <Problem text={`This view failed: ${errorMessage(failure)}. Reload it.`} />;
  switch (name) {
    case "operations":
      return <OperationsView open={open} path={path} />;
    case "team":
      return <TeamView open={open} />;
    case "board":
      return <BoardView path={path} />;
    case "rules":
      return <RulesView path={path} />;
    case "usage":
      return <UsageView path={path} />;
    case "schedules":
      return <SchedulesView />;
    case "inbox":
      return <InboxView {...waiting} />;
    default:
      return <ReportView path={path} instances={instances.length} />;
  }
}
