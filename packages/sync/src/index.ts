export { machineIdOf, type Signer } from "./keys.js";
export { MACHINE_NAME } from "./machine-name.js";
export { HEARTBEAT_LIFE_MS, type Relay } from "./relay.js";
