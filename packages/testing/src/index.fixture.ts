export { gate } from "./gate.fixture.js";
export { isRunning } from "./processes.fixture.js";
