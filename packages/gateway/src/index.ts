export { type GatewayOptions, serveGateway } from "./serve.js";
