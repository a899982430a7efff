/** The key of a thread's reference to items. */
export const ITEMS_REF = "nxf_ids";

export function itemsReferredTo(refs: Record<string, string>): string[] {
  return [...new Set(refs[ITEMS_REF]?.split(/[\s,]+/).filter(Boolean))];
}
