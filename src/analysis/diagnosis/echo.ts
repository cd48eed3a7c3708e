// A question shares words with its evidence, so a hit that only repeats it would seem to have some.

import type { Turn } from '../../contract/adapter.ts'

// A shorter query is a keyword, which any honest hit has too.
const MIN_LENGTH = 12
const CLOSING_MARKS = /[\s?？.。!！]+$/

export interface Echo {
  /** The text with spaces in place of the query. `undefined` if it does not repeat the query. */
  blank(text: string): string | undefined
  /** Whether the turn has the query's words itself, so that quoting them is no echo. */
  isSaidIn(turn: Turn): boolean
}

export function echoOf(query: string): Echo {
  const words = query.replace(CLOSING_MARKS, '').trim().toLowerCase()
  return {
    blank(text) {
      const lower = text.toLowerCase()
      if (words.length < MIN_LENGTH || !lower.includes(words)) return undefined
      const [first = '', ...later] = lower.split(words)
      let blanked = text.slice(0, first.length)
      for (const part of later) {
        const start = blanked.length + words.length
        blanked = blanked.padEnd(start) + text.slice(start, start + part.length)
      }
      return blanked
    },
    isSaidIn: ({ text }) => text.toLowerCase().includes(words),
  }
}
