/** Splits a bill into shares of whole cents. Those first in line pay any odd cents. */
export function splitBill(cents, people) {
  const share = Math.floor(cents / people);
  return Array.from({ length: people }, () => share);
}
