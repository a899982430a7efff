import type { ScheduleState } from "@troupe/schedules";
import { and, desc, eq } from "drizzle-orm";
import { type Database, param, reader } from "../sqlite/statements.js";
import { schedules, scheduleTimes } from "./schema.js";

export function scheduleTables(db: Database) {
  const all = reader(db, () => db.select().from(schedules).orderBy(schedules.name));
  const byName = reader(db, () =>
    db
      .select()
      .from(schedules)
      .where(eq(schedules.name, param("name"))),
  );
  const times = () => db.select().from(scheduleTimes);
  return {
    all: (): ScheduleState[] => all.all().map(({ record }) => record),
    get: (name: string): ScheduleState | undefined => byName.get({ name })?.record,
    put(record: ScheduleState): void {
      db.insert(schedules)
        .values({ name: record.name, record })
        .onConflictDoUpdate({ target: schedules.name, set: { record } })
        .run();
    },
    remove: (name: string): void => void db.delete(schedules).where(eq(schedules.name, name)).run(),
    addTime: (row: typeof scheduleTimes.$inferInsert): void =>
      void db.insert(scheduleTimes).values(row).run(),
    hasTime: (name: string, time: number): boolean =>
      !!times()
        .where(and(eq(scheduleTimes.name, name), eq(scheduleTimes.time, time)))
        .get(),
    /** The time that was settled most recently. It is found by `seq`, since the clock may have been set back. */
    lastTime: (name: string) =>
      times().where(eq(scheduleTimes.name, name)).orderBy(desc(scheduleTimes.seq)).limit(1).get(),
  };
}
