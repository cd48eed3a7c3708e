import type { Turn } from '../contract/adapter.ts'

export function batches<T>(items: readonly T[], size: number): T[][] {
  const count = Math.ceil(items.length / size)
  return Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size))
}

/** Cuts at white space where it can, and never inside a character. Nothing is dropped. */
export function splitText(text: string, maxCharacters: number): string[] {
  const parts: string[] = []
  let start = 0
  while (text.length - start > maxCharacters) {
    const window = text.slice(start, start + maxCharacters)
    const afterSpace = Math.max(window.lastIndexOf(' '), window.lastIndexOf('\n')) + 1
    const whole = window.replace(/(?<=.)[\ud800-\udbff]$/s, '').length
    const length = afterSpace > maxCharacters / 2 ? afterSpace : whole
    parts.push(window.slice(0, length))
    start += length
  }
  return [...parts, text.slice(start)]
}

/** The parts of a long turn keep its id, so evidence can still be traced. */
export function splitLongTurns(turns: readonly Turn[], maxCharacters: number): Turn[] {
  return turns.flatMap((turn) =>
    splitText(turn.text, maxCharacters).map((text) => ({ ...turn, text })),
  )
}
