import type { Memory } from '../contract/adapter.ts'
import { memoize } from '../support/collections.ts'
import { dateInWords } from './render.ts'

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d)[\d:.]*(?:Z|[+-]\d\d:\d\d))?$/

/** What the answer model sees: numbered and dated, and never a backend's raw score. */
export function renderContext(memories: readonly Memory[]): string {
  if (memories.length === 0) return '(no memories)'
  return memories
    .map((memory, index) => `${index + 1}. ${datesOf(memory)}${memory.text}`)
    .join('\n')
}

function datesOf({ time, validUntil }: Memory): string {
  if (!validUntil) return time ? `[${spoken(time)}] ` : ''
  const end = `valid until ${spoken(validUntil)}`
  return time ? `[${spoken(time)}, ${end}] ` : `[${end}] `
}

/** With the time of day, since two sessions may share a date. Other spellings stay as they are. */
const spoken = memoize((time: string): string => {
  const [, day, clock = '00:00'] = ISO_TIME.exec(time) ?? []
  if (!day || Number.isNaN(Date.parse(day))) return time
  return clock === '00:00' ? dateInWords(day) : `${dateInWords(day)} ${clock}`
})
