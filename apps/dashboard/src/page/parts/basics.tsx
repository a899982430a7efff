import type { Signal } from "@preact/signals";
import { escapeControls, formatAmount } from "@troupe/core";
import type { Words } from "@troupe/engine/words";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

export function Badge({ tone, label }: Words) {
  return (
    <span class={`badge ${tone}`} title={label}>
      {label}
    </span>
  );
}

export function Problem({ text }: { text: string | undefined }) {
  if (!text) return null;
  return (
    <p class="problem" role="alert">
      {text}
    </p>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

interface SectionProps {
  title: string;
  count?: number;
  /** Stands after the title. */
  note?: ComponentChildren;
  children: ComponentChildren;
}

export function Section(props: SectionProps) {
  return (
    <section aria-label={props.title}>
      <h2 class="label">
        {props.title}{" "}
        {props.count !== undefined && <span class="count">{formatAmount(props.count)}</span>}
        {props.note && <span class="count"> {props.note}</span>}
      </h2>
      {props.children}
    </section>
  );
}

/** One entry of a list. `j` and `k` move between them. */
export function Row(props: { href: string; current?: boolean; children: ComponentChildren }) {
  const row = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (props.current && row.current?.closest("aside"))
      row.current.scrollIntoView({ block: "nearest" });
  }, [props.current]);
  return (
    <a
      ref={row}
      class="row"
      data-row
      data-entry={props.href}
      href={props.href}
      aria-current={props.current || undefined}
    >
      {props.children}
    </a>
  );
}

export function SearchField({ label, query }: { label: string; query: Signal<string> }) {
  return (
    <input
      type="search"
      dir="auto"
      aria-label={label}
      placeholder={`${label}  /`}
      value={query.value}
      onInput={({ currentTarget }) => {
        query.value = currentTarget.value;
      }}
    />
  );
}

export function Verbatim({ text }: { text: string }) {
  return <pre dir="auto">{escapeControls(text)}</pre>;
}

/** So many entries of a list are loaded at a time. */
export const PAGE = 50;

export function ShowMore({ onClick }: { onClick(): void }) {
  return (
    <div class="buttons">
      <button type="button" onClick={onClick}>
        Show more
      </button>
    </div>
  );
}
