import { besideLangGraph, withLibraries } from "../harness/libraries.mjs";
import { measure, median } from "../harness/measure.mjs";

/** Each sample is the median of five rounds, in a new database. */
export default function round() {
  return withLibraries(async ({ troupe, langGraph }) => {
    const roundOf = (side, members) => async () => median(await side.run("rounds", members, 5));
    const { ours, peer } = await measure(7, {
      ours: roundOf(troupe, 100),
      peer: roundOf(langGraph, 100),
    });
    const { small, large } = await measure(7, {
      small: roundOf(troupe, 100),
      large: roundOf(troupe, 1000),
    });
    return [
      {
        work: "a round of 100 members",
        value: ours,
        beside: besideLangGraph(peer),
        limit: { times: 1 },
      },
      {
        work: "a round of 1,000 members",
        value: large,
        beside: { name: "a round of 100", value: small },
        limit: { times: 11 },
      },
    ];
  });
}
