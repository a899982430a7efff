import { render } from "preact";
import { App } from "./shell/app.js";
import { keepFocus } from "./shell/focus.js";
import { stayConnected } from "./state/connection.js";
import { restoreDrafts } from "./state/drafts.js";

/** How long the first render waits for the drafts. They arrive at once, unless one is still being sent. */
const DRAFTS_WAIT_MS = 1_000;

await Promise.race([restoreDrafts(), new Promise((go) => setTimeout(go, DRAFTS_WAIT_MS))]);
render(<App />, document.body);
keepFocus();
stayConnected();
