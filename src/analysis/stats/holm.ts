/** Holm's adjustment of a family of p-values, in the order given. */
export function holm(pValues: readonly number[]): number[] {
  const ascending = pValues.map((p, index) => ({ p, index })).sort((a, b) => a.p - b.p)
  const adjusted = [...pValues]
  let highest = 0
  for (const [position, { p, index }] of ascending.entries()) {
    highest = Math.max(highest, Math.min(1, (pValues.length - position) * p))
    adjusted[index] = highest
  }
  return adjusted
}
