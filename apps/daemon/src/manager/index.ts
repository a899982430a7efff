export { install, type ServiceStatus, status, uninstall } from "./install.js";
export { definitionFor } from "./platforms.js";
