import type { Memory } from '../../src/contract/adapter.ts'
import type { Scores } from '../../src/contract/record.ts'
import { withDigits } from '../../src/text/numbers.ts'
import { valuesIn } from '../../src/text/values.ts'
import { isSameDate, spaced } from './match.ts'
import { ASKED_AT, type Key, type Need } from './questions.ts'

const SENTENCE_END = /(?<=[.!?])\s+|\n/

interface Hit extends Memory {
  /** The text as `spaced` gives it. */
  plain: string
}

// A reference point gives every case the same long list.
const hitsOf = new WeakMap<Memory[], Hit[]>()

/** What the hits' text shows, whether it quotes the dialogue or rewords it. No id is used. */
export function recallScores(key: Key, memories: Memory[]): Scores {
  const hits = hitsOf.get(memories) ?? memories.map((hit) => ({ ...hit, plain: spaced(hit.text) }))
  hitsOf.set(memories, hits)
  const { needs, forgotten } = key
  const recalled = needs.filter((need) => hits.some((hit) => gives(hit, need, hits, key)))
  return {
    ...(needs.length > 0 && { factRecall: recalled.length / needs.length }),
    ...staleness(key, hits),
    ...(forgotten && { forgottenReturned: Number(hits.some((hit) => has(hit.plain, forgotten))) }),
  }
}

function has(plain: string, words: string): boolean {
  return plain.includes(spaced(words))
}

/** Decided by the best hit with any of the values. One that is marked as ended misleads nobody. */
function staleness({ outdated, expected }: Key, hits: Hit[]): Scores {
  if (!outdated) return {}
  const isCurrent = ({ plain }: Hit): boolean => expected.values.some((value) => has(plain, value))
  const hasEnded = ({ validUntil = '' }: Hit): boolean =>
    Date.parse(validUntil) <= Date.parse(ASKED_AT)
  const isStale = (hit: Hit): boolean =>
    !hasEnded(hit) && outdated.some((value) => has(hit.plain, value))
  const best = hits.find((hit) => isCurrent(hit) || isStale(hit))
  return best ? { staleFirst: Number(!isCurrent(best)) } : {}
}

function gives(hit: Hit, need: Need, hits: Hit[], key: Key): boolean {
  if (!has(hit.plain, need.value)) return false
  const isTied = has(hit.plain, need.words)
    ? quoteIsTied(hit, need, hits, key)
    : namesPerson(hit, need, key)
  return isTied && isDated(hit, need)
}

/** A quoted "I" needs its speaker's name, and a quoted reply needs what it replied to. */
function quoteIsTied({ plain }: Hit, need: Need, hits: Hit[], { speakers }: Key): boolean {
  const { person, words, lead } = need
  const start = plain.indexOf(spaced(words))
  if (lead && !hits.some((hit) => has(hit.plain, lead))) return false
  if (!speakers.includes(person)) return true
  const label = namesIn(plain.slice(0, start + 1), speakers).at(-1) ?? namesIn(plain, speakers)[0]
  return label === person.toLowerCase()
}

/** The value's sentence names the person, or names nobody and follows one that does. */
function namesPerson({ text }: Hit, { person, value, cues }: Need, key: Key): boolean {
  const others = [...key.speakers, ...key.friends].filter((name) => name !== value)
  let subjects: string[] = []
  return text.split(SENTENCE_END).some((sentence) => {
    const plain = spaced(sentence)
    const named = namesIn(plain, others)
    if (named.length > 0) subjects = named
    if (!has(plain, value) || !subjects.includes(person.toLowerCase())) return false
    return cues?.some((cue) => has(spaced(withDigits(sentence)), cue)) ?? true
  })
}

/** In lower case, in the text's order. */
function namesIn(plain: string, names: string[]): string[] {
  const wanted = new Set(names.map((name) => name.toLowerCase()))
  return plain.split(' ').filter((word) => wanted.has(word))
}

/** The hit has the outing's own date, or the date of the telling and the words to count back by. */
function isDated({ text, time }: Hit, { timing }: Need): boolean {
  if (!timing) return true
  const shows = (date: string): boolean =>
    time?.startsWith(date) ||
    valuesIn(text, 'day-first').dates.some((found) => isSameDate(found, date))
  const keepsWords = has(
    spaced(withDigits(text)),
    withDigits(timing.when.replace(/^on | today$/, '')),
  )
  return (keepsWords && shows(timing.toldOn)) || shows(timing.date)
}
