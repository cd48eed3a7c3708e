import type { Memory } from '../../contract/adapter.ts'
import { dateInWords } from '../../text/render.ts'
import { terms } from '../../text/terms.ts'

const BEST_HITS = 3
const MAX_WHOLE_CHARACTERS = 400

const SENTENCE_END = /(?<=[.!?\n।؟])\s+|(?<=[。！？])/
const ASKS_WHEN =
  /^¿?(?:when|cuándo|quando?|wann)\b|^когда|什么时候|什麼時候|何时|いつ(?!も)|언제|कब |เมื่อไ/i

interface Passage {
  text: string
  time?: string
  terms: string[]
}

// A reference point gives every case the same long list.
const passageCache = new WeakMap<Memory[], Passage[]>()

/**
 * Stands in for an answer model: of the best hits, the passage that shares the most words with the
 * question, after its date if the question asks for a time. A whole history has no best hits.
 */
export function extractAnswer(question: string, memories: Memory[], isRanked: boolean): string {
  const wanted = [...new Set(terms(question))]
  const passages = isRanked ? passagesOf(memories.slice(0, BEST_HITS)) : sharedPassagesOf(memories)
  let best: Passage | undefined
  let mostShared = 0
  for (const passage of passages) {
    const shared = wanted.filter((term) => passage.terms.includes(term)).length
    if (shared <= mostShared) continue
    best = passage
    mostShared = shared
  }
  if (!best) return 'No information available.'
  const { text, time } = best
  const isDated = ASKS_WHEN.test(question) && time && !Number.isNaN(Date.parse(time))
  return isDated ? `${dateInWords(time)}: ${text}` : text
}

function passagesOf(memories: Memory[]): Passage[] {
  return memories.flatMap(({ text, time }) => {
    const parts = text.length > MAX_WHOLE_CHARACTERS ? text.split(SENTENCE_END) : [text]
    return parts.map((part) => ({ text: part, time, terms: terms(part) }))
  })
}

function sharedPassagesOf(memories: Memory[]): Passage[] {
  const passages = passageCache.get(memories) ?? passagesOf(memories)
  passageCache.set(memories, passages)
  return passages
}
