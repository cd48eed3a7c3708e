import type { Locator } from '../../analysis/diagnosis/sources.ts'
import type { Memory } from '../../contract/adapter.ts'
import { renderContext } from '../../text/render.ts'
import { CHARACTERS_PER_TOKEN, estimateTokens } from '../../text/tokens.ts'

const SPLIT_CHARACTER = /[\ud800-\udbff]$/

/** The best hits that fit, as the model sees them with numbers and dates, and the start of the next. */
export function withinBudget(hits: Memory[], budget: number, locator: Locator): Memory[] {
  const fits = (some: Memory[]): boolean => estimateTokens(renderContext(some)) <= budget
  const count = largest(Math.min(hits.length, budget), (count) => fits(hits.slice(0, count)))
  const last = hits[count]
  if (!last) return hits

  const whole = hits.slice(0, count)
  const length = largest(Math.min(last.text.length, CHARACTERS_PER_TOKEN * budget), (length) =>
    fits([...whole, { ...last, text: last.text.slice(0, length) }]),
  )
  const start = last.text.slice(0, length).replace(SPLIT_CHARACTER, '')
  return start.trim() ? [...whole, locator.cut(last, start.length)] : whole
}

/** The largest number up to `limit` that passes, or 0. */
function largest(limit: number, passes: (number: number) => boolean): number {
  let [low, high] = [0, limit]
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if (passes(middle)) low = middle
    else high = middle - 1
  }
  return low
}
