import { computed, signal } from "@preact/signals";

/** The view and what is selected in it, kept in the address so that Back and reload work. */
export const route = signal(read());
addEventListener("hashchange", () => {
  route.value = read();
});

export const view = computed(() => route.value[0] || "report");

/** In an address, this stands in the place of a thread. */
export const REVIEW = "review";

export function link(...parts: string[]): string {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

/** An operation opens beside the list that the reader came from. */
export function operationLink(root: string, ...parts: string[]): string {
  return link(view.value === "report" ? "report" : "operations", root, ...parts);
}

export function go(...parts: string[]): void {
  location.hash = link(...parts);
}

function read(): string[] {
  try {
    return location.hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}
