import { render } from "preact";
import { App } from "./shell/app.js";
import { stayConnected } from "./state/connection.js";

render(<App />, document.body);
stayConnected();
