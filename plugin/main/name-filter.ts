import type { Vitest } from 'vitest/node'
import type { Briefing } from '../channel.ts'

const PLAIN_WORD = /^[\p{L}\p{N}_-]+$/u
const ANY_CASE = String.raw`\S \[[^\]]+\](?: |$)`

/**
 * `-t` is a case-sensitive pattern over names, but `-t Temporal` should select exactly a category,
 * which only the worker knows. So a plain word is widened to every case, and handed over.
 */
export function createNameFilter(vitest: Vitest): () => Pick<Briefing, 'word' | 'filter'> {
  let widened: { pattern: RegExp; word: string } | undefined
  return () => {
    const pattern = vitest.getGlobalTestNamePattern()
    const typed = widened && pattern === widened.pattern ? widened.word : pattern?.source
    const filter = [typed ?? [], vitest.config.tagsFilter ?? []].flat().join(' ')
    if (typed === undefined || !PLAIN_WORD.test(typed)) return { filter }
    widened = { pattern: new RegExp(`${typed}|${ANY_CASE}`), word: typed }
    vitest.setGlobalTestNamePattern(widened.pattern)
    return { filter, word: typed }
  }
}
