export { serveDashboard } from "./server/serve.js";
