/** `1,234,567`, without `Intl`, which is slow to load. */
export function formatAmount(whole: number): string {
  return String(whole).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function count(amount: number, noun: string): string {
  return `${formatAmount(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** To the cent, and below a dollar to a hundredth of one: `$1,250.00`, `$0.50`, `$0.0042`. */
export function formatUsd(usd: number): string {
  if (usd > 0 && usd < 0.0001) return "<$0.0001";
  const [whole, fraction = ""] = usd.toFixed(usd < 1 ? 4 : 2).split(".");
  return `$${formatAmount(Number(whole))}.${fraction.replace(/0+$/, "").padEnd(2, "0")}`;
}
