import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { FLOODED, limitedFetch } from "./message-limit.js";

/** The SDK's own transport reads a response of any size into the host's memory. */
export class HttpTransport extends StreamableHTTPClientTransport {
  /** Why the connection was given up, once it has been. */
  ending: string | undefined;

  constructor(url: URL, headers: Record<string, string>) {
    super(url, {
      // A redirection would take the headers to an address that nobody declared.
      requestInit: { headers, redirect: "error" },
      fetch: limitedFetch(() => this.#giveUp(FLOODED)),
    });
  }

  /** Closing fails the open call at once, where a broken stream alone would leave it to time out. */
  #giveUp(why: string): void {
    this.ending = why;
    this.close().catch(() => {});
  }
}
