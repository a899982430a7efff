export { channel, profile } from "./declared.fixture.js";
export { violationsOf } from "./invariants.fixture.js";
export { randomTeam } from "./random-team.fixture.js";
