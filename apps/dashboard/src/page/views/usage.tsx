import { formatAmount, formatUsd, inputOf } from "@troupe/core";
import type { Spending } from "@troupe/engine";
import { isChannelName } from "@troupe/engine/words";
import type { ComponentChildren } from "preact";
import { Empty, Problem } from "../parts/basics.js";
import { useCall, when } from "../state/live.js";
import { link } from "../state/route.js";

const DAY = 86_400_000;
const PERIODS = [
  { name: "day", title: "24 hours", sinceMs: DAY },
  { name: "week", title: "7 days", sinceMs: 7 * DAY },
  { name: "month", title: "30 days", sinceMs: 30 * DAY },
  { name: "all", title: "All time", sinceMs: undefined },
] as const;

export function UsageView({ path: [chosen] }: { path: string[] }) {
  const period = PERIODS.find(({ name }) => name === chosen) ?? PERIODS[0];
  const { data, error } = useCall("usage", { sinceMs: period.sinceMs }, when("heartbeat"));
  return (
    <div class="page narrow">
      <nav class="tabs" aria-label="Period">
        {PERIODS.map(({ name, title }) => (
          <a key={name} href={link("usage", name)} aria-current={name === period.name || undefined}>
            {title}
          </a>
        ))}
      </nav>
      <Problem text={error} />
      {data?.total.requests === 0 && <Empty title="No model was asked in this time" />}
      {data && data.total.requests > 0 && (
        <>
          {table("In all", [data.total], () => period.title)}
          {table("Persona", data.personas, ({ persona }) =>
            isChannelName(persona) ? "channels' summaries" : persona,
          )}
          {table("Model", data.models, ({ model }) => model)}
          {table("Largest operations", data.operations, ({ root, subject }) => (
            <a data-row dir="auto" href={link("operations", root)}>
              {subject || root}
            </a>
          ))}
        </>
      )}
    </div>
  );
}

function table<Row extends Spending>(
  title: string,
  rows: Row[],
  nameOf: (row: Row) => ComponentChildren,
) {
  return (
    <table class="card spending" aria-label={title}>
      <thead>
        <tr class="label">
          {[title, "Requests", "Tokens in", "Cached", "Tokens out", "Cost"].map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, place) => (
          <tr key={place}>
            <td>{nameOf(row)}</td>
            <td>{formatAmount(row.requests)}</td>
            <td>{formatAmount(inputOf(row))}</td>
            <td>{Math.round(row.cache_share * 100)}%</td>
            <td>{formatAmount(row.output_tokens)}</td>
            <td>{row.cost_usd === null ? "no price" : formatUsd(row.cost_usd)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
