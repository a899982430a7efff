#!/usr/bin/env node
import { start } from "../shell/start.js";

await start("nxm");
