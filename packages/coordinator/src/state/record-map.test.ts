import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { RecordMap } from "./record-map.js";

const records = (amount) => Array.from({ length: amount }, (_, n) => ({ id: `r${n}`, value: n }));

test("every version keeps its records, whichever of them is written to next", () => {
  const write = fc.record({ back: fc.nat(3), id: fc.nat(90), value: fc.nat(9) });
  const even = RecordMap.where(({ value }) => value % 2 === 0);
  const property = fc.property(fc.nat(70), fc.array(write, { maxLength: 40 }), (size, writes) => {
    const first = records(size);
    const versions = [{ map: RecordMap.of(first), plain: new Map(first.map((it) => [it.id, it])) }];
    for (const { back, id, value } of writes) {
      const { map, plain } = versions.at(-1 - back) ?? versions[0];
      const record = { id: `r${id}`, value };
      versions.push({ map: map.with(record), plain: new Map(plain).set(record.id, record) });
      expect(versions.at(-1).map.changedSince(map)).toEqual([record]);
    }
    const ids = records(91).map(({ id }) => id);
    for (const { map, plain } of versions) {
      expect(map.size).toBe(plain.size);
      expect(map.values()).toEqual([...plain.values()]);
      expect(ids.map((id) => map.get(id))).toEqual(ids.map((id) => plain.get(id)));
      expect(even(map)).toEqual([...plain.values()].filter(({ value }) => value % 2 === 0));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("after a change, a query looks again only at the record that changed", () => {
  const isNegative = vi.fn(({ value }) => value < 0);
  const negative = RecordMap.where(isNegative);
  const map = RecordMap.of(records(1000));
  negative(map);
  isNegative.mockClear();
  expect(negative(map.with({ id: "r500", value: -1 }))).toEqual([{ id: "r500", value: -1 }]);
  expect(isNegative).toHaveBeenCalledTimes(1);
});

test("a map that grows one record at a time equals one that is made whole, at every height", () => {
  const all = records(1100);
  const byRest = RecordMap.groupedBy(({ value }) => String(value % 7));
  let map = RecordMap.of([]);
  for (const record of all) {
    const grown = map.with(record);
    expect(grown.changedSince(map)).toEqual([record]);
    expect(byRest(grown, String(record.value % 7)).at(-1)).toBe(record);
    expect(byRest(map, String(record.value % 7)).includes(record)).toBe(false);
    map = grown;
  }
  expect(map).toEqual(RecordMap.of(all));
  expect(all.map(({ id }) => map.get(id))).toEqual(all);
  expect(map.changedSince(RecordMap.of(all.slice(0, 3)))).toEqual(all.slice(3));
});
