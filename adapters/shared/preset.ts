import { z } from 'zod'
import type { Memory } from '../../src/contract/adapter.ts'
import { parseLocalDate } from '../../src/text/dates.ts'
import { dateInWords } from '../../src/text/render.ts'

export const presetOption = z.literal('vendor').optional()

/** With `preset: "vendor"`, the vendor's settings replace the defaults. A given option still wins. */
export function withPreset<Schema extends z.ZodType<object, { preset?: 'vendor' }>>(
  schema: Schema,
  vendor: z.input<Schema>,
): z.ZodPreprocess<Schema, z.input<Schema>> {
  return z.preprocess(
    (given: z.input<Schema>) => (given?.preset === 'vendor' ? { ...vendor, ...given } : given),
    schema,
  )
}

/**
 * Vendors' own benchmarks show the passages behind their facts. Each passage follows the first hit
 * that cites it, so it takes no place in top-k and its tokens count once.
 */
export function withPassages(label: string, hits: (Memory & { passages: string[] })[]): Memory[] {
  const shown = new Set<string>()
  return hits.map(({ passages, ...memory }) => {
    const unseen = [...new Set(passages)].filter((passage) => passage && !shown.has(passage))
    for (const passage of unseen) shown.add(passage)
    const lines = unseen.map((passage) => `${label}: ${passage}`)
    return { ...memory, text: [memory.text, ...lines].join('\n') }
  })
}

/** When the thing happened, as opposed to a memory's `time`, which is when it was said. */
export function withEventDates(text: string, dates: string[], separator: string): string {
  const days = dates.map((date) => {
    const time = parseLocalDate(date)
    return time ? dateInWords(time) : date
  })
  return days.length > 0 ? `${text} (event date: ${[...new Set(days)].join(separator)})` : text
}
