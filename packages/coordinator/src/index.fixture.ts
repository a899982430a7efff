export { channel, profile } from "./declared.fixture.js";
export { randomTeam } from "./random-team.fixture.js";
