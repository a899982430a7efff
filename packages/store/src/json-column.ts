import { customType } from "drizzle-orm/sqlite-core";
import { damage } from "./damage.js";

/** A value kept as JSON text. SQLite has no checksums, so damage inside a value shows only here. */
export function json<T>(name: string) {
  const column = customType<{ data: T; driverData: string }>({
    dataType: () => "text",
    toDriver: (value) => JSON.stringify(value),
    fromDriver(text) {
      try {
        return JSON.parse(text);
      } catch {
        throw damage(`a stored ${name} is not JSON`);
      }
    },
  });
  return column(name).notNull();
}
