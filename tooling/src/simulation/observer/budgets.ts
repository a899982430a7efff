import type { Budget } from "@troupe/declarations";
import { reckon, type Spent } from "../scenario/prices.js";
import { NONE, type Watcher } from "./invariant.js";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const WAKES = ["turn-queued", "worktree-resumed"];
const NOTHING: Spent = { tokens: 0, cost: 0 };

const sum = (a: Spent, b: Spent) => ({ tokens: a.tokens + b.tokens, cost: a.cost + b.cost });

/** The unit in which the budget is spent, if it is. */
function spentIn({ tokens, cost }: Spent, budget: Budget | undefined): keyof Budget | undefined {
  if (budget?.tokens !== undefined && tokens >= budget.tokens) return "tokens";
  return budget?.usd !== undefined && cost >= Math.round(budget.usd * 1e9) ? "usd" : undefined;
}

/**
 * No request starts once a budget that covers it is spent, and no budget stops work before that. The
 * spending is reckoned from the transcripts.
 */
export const budgetsHold: Watcher = ({ history, declared, cases, now }) => {
  const spent = new Map<string, Spent>();
  const raised = new Map<string, Budget>();
  /** A commit may end one round and begin the next, so a request's payers are noted in the log's order. */
  const payers = new Map<string, string[][]>();
  /** The charges against the daily budget, each with the time at which it stops counting. */
  const charges: (Spent & { until: number })[] = [];
  /** The items that a person has let go on beyond their run's budget. */
  const exempt = new Set<string>();
  const stops: { session: string; code: string; atStop: ReturnType<typeof spentOver> }[] = [];
  const byPerson: { operation: string; type: string }[] = [];
  let ownCost = 0;

  const roundIn = (thread: string) => `round ${history.thread(thread).rounds} of ${thread}`;
  const runOf = (operation: string) =>
    [...history.runs].find(([, { operations }]) => operations.includes(operation));
  const charge = (amount: Spent, at: number) =>
    charges.push({ ...amount, until: at - (at % MINUTE) + MINUTE + DAY });

  function budgetsOver(session: string) {
    const { operation, persona, thread } = history.session(session);
    const threads = history.threadsUpFrom(thread);
    const rounds = threads.filter(({ rounds }, index) => {
      const member = threads[index - 1]?.member;
      return rounds > 0 && (!member || member.round === rounds);
    });
    const [run, terms] = runOf(operation) ?? [];
    return [
      { kind: "operation", holder: operation, budget: declared.team.settings.budget },
      { kind: "session", holder: session, budget: declared.persona(persona)?.budget },
      ...rounds.map(({ id, to }) => {
        return { kind: "round", holder: roundIn(id), budget: declared.channel(to)?.budget };
      }),
      ...(run
        ? [{ kind: "run", holder: run, budget: exempt.has(operation) ? {} : terms?.budget }]
        : []),
    ];
  }

  function spentOver(session: string) {
    const today = charges.filter(({ until }) => until > now()).reduce(sum, NOTHING);
    const daily = { kind: "daily", holder: "the day", budget: declared.dailyBudget };
    return [...budgetsOver(session), daily].flatMap(({ kind, holder, budget }) => {
      const used = kind === "daily" ? today : (spent.get(holder) ?? NOTHING);
      const allowed = { ...budget, ...raised.get(holder) };
      const unit = spentIn(used, allowed);
      return unit ? { kind, holder, used, allowed, unit } : [];
    });
  }

  return {
    logged({ operation, fact, author }) {
      if (fact.type === "model-answered") {
        const holders = budgetsOver(fact.session).map(({ holder }) => holder);
        payers.set(fact.session, [...(payers.get(fact.session) ?? []), holders]);
      }
      if (fact.type === "turn-interrupted" && fact.cause.code.endsWith("budget_reached")) {
        // The spending is noted now, since the rest of the commit may begin a new round, and so a new budget.
        stops.push({
          session: fact.session,
          code: fact.cause.code,
          atStop: spentOver(fact.session),
        });
      }
      if (author === "user") byPerson.push({ operation, type: fact.type });
      if (fact.type !== "budget-raised") return NONE;
      const { kind, id } = fact.holder;
      const holder = kind === "round" ? roundIn(id) : id;
      raised.set(holder, { ...raised.get(holder), ...fact.to });
      return NONE;
    },
    arrived({ fact, at, untrusted }) {
      if (fact.type === "model-answered" && !untrusted) charge(reckon(fact.model, fact.usage), at);
      return NONE;
    },
    written({ session, entry }) {
      if (!("usage" in entry)) return NONE;
      const amount = reckon(entry.model, entry.usage);
      const holders = payers.get(session)?.shift() ?? budgetsOver(session).map((it) => it.holder);
      for (const holder of holders) spent.set(holder, sum(spent.get(holder) ?? NOTHING, amount));
      charge(amount, now());
      ownCost += amount.cost;
      return NONE;
    },
    *committed() {
      const done = byPerson.splice(0);
      // Only `resume` wakes a session or a worktree with no message.
      if (
        done.some(({ type }) => WAKES.includes(type)) &&
        !done.some(({ type }) => type === "message-posted")
      ) {
        for (const { operation } of done) {
          const [run = "", terms] = runOf(operation) ?? [];
          if (spentIn(spent.get(run) ?? NOTHING, terms?.budget)) exempt.add(operation);
        }
      }
      for (const { session, code, atStop } of stops.splice(0)) {
        const reached = [...atStop, ...spentOver(session)];
        for (const { kind, unit } of reached) cases.add(`${kind} budget spent in ${unit}`);
        if (reached.length === 0)
          yield `${session} was stopped with ${code}, and no budget is spent`;
      }
    },
    *modelAsked(session) {
      for (const { holder, used, allowed } of spentOver(session))
        yield `${session} asked the model, though ${holder} had spent ${JSON.stringify(used)} of ${JSON.stringify(allowed)}`;
    },
    *atRest() {
      const sql = "SELECT total(cost) AS cost FROM spending WHERE operation LIKE 't%'";
      const [{ cost } = NOTHING] = history.rows<Spent>(sql);
      if (cost !== ownCost) yield `a cost of ${cost} is on record, and ${ownCost} was spent`;
    },
  };
};
