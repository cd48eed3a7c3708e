// A memory may cite any turns it likes. This says which of them its text supports.

import type { Turn } from '../../contract/adapter.ts'
import { withSpeaker } from '../../text/render.ts'
import { terms } from '../../text/terms.ts'
import type { Echo } from './echo.ts'
import { countShared, termsOfTurn } from './wording.ts'

const MIN_SHARED_TERMS = 2
const RARE_SHARE = 0.05
const MAX_HEADING_LINES = 4
const FRAME = /^(?:\[[^\]]*\]|\.{3}|…)|(?:\.{3}|…)$/g
/** What stores put before a turn: a date in brackets, and the speaker. */
export const LABEL = /^(?:\[[^\]]*\]\s*)?(?:[^:\n]{1,40}:\s)?/

/** Of the cited turns, those that the text quotes or states a fact of. */
export type Support = <Cited extends Turn>(text: string, cited: Cited[], echo?: Echo) => Cited[]

export function createSupport(history: Turn[]): Support {
  const speakers = new Set(history.map(({ speaker, role }) => speaker ?? role))
  // Nearly every memory names a speaker, so names say nothing about its source.
  const names = new Set(terms([...speakers].join(' ')))
  let turnCounts: Map<string, number> | undefined

  function isRare(term: string): boolean {
    turnCounts ??= countTurnsByTerm(history)
    return (turnCounts.get(term) ?? 0) <= Math.max(1, RARE_SHARE * history.length)
  }

  function support<Cited extends Turn>(text: string, cited: Cited[]): Cited[] {
    const supported = new Set(quotedTurns(text, cited))
    const unexplained = new Set(terms(text).filter((term) => !names.has(term)))
    const sharedWith = (turn: Turn): string[] =>
      [...unexplained].filter((term) => termsOfTurn(turn).has(term))
    // Each word speaks for one turn only, and the turn with the most words goes first.
    const accept = (turn: Turn): void => {
      supported.add(turn)
      for (const term of termsOfTurn(turn)) unexplained.delete(term)
    }
    for (const turn of supported) accept(turn)
    for (;;) {
      const best = bestMatch(unexplained, cited)
      if (!best) break
      accept(best)
    }
    // "Lives in Quito" may have only one word of its turn.
    const source = supported.size === 0 && cited.find((turn) => sharedWith(turn).some(isRare))
    return source ? [source] : cited.filter((turn) => supported.has(turn))
  }

  return (text, cited, echo) => {
    if (cited.every((turn) => text.includes(turn.text))) return cited
    const blanked = echo?.blank(text)
    if (blanked === undefined) return support(text, cited)
    const beyondEcho = new Set(terms(blanked).length > 0 ? support(blanked, cited) : [])
    const said = new Set(support(text, cited).filter((turn) => echo?.isSaidIn(turn)))
    return cited.filter((turn) => beyondEcho.has(turn) || said.has(turn))
  }
}

function bestMatch(wanted: Set<string>, turns: Turn[]): Turn | undefined {
  const counts = turns.map((turn) => countShared(wanted, termsOfTurn(turn)))
  const most = counts.reduce((a, b) => Math.max(a, b))
  return most >= MIN_SHARED_TERMS ? turns[counts.indexOf(most)] : undefined
}

function countTurnsByTerm(turns: Turn[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const turn of turns) {
    for (const term of termsOfTurn(turn)) counts.set(term, (counts.get(term) ?? 0) + 1)
  }
  return counts
}

const plainTexts = new WeakMap<Turn, string>()

/** Without what stores change on the way: letter case, punctuation and white space. */
function plain(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu)
  return words ? words.join(' ') : text.trim()
}

function plainTextOf(turn: Turn): string {
  const text = plainTexts.get(turn) ?? plain(turn.text)
  plainTexts.set(turn, text)
  return text
}

/** The turns that the text repeats whole, lies within, or was cut out of at either end. */
function quotedTurns(text: string, cited: Turn[]): Turn[] {
  const whole = ` ${plain(text)} `
  const quoted = cited.filter(
    (turn) => text.includes(turn.text) || whole.includes(` ${plainTextOf(turn)} `),
  )
  const excerpt = plain(text.replace(LABEL, ''))
  const around = excerpt && cited.find((turn) => plainTextOf(turn).includes(excerpt))
  if (around && quoted.length === 0) return [around]

  const [first, last] = [cited[0], cited.at(-1)]
  if (!first || !last || first === last) return quoted
  const chunks = possibleChunks(text)
  const startsInFirst = chunks.some((chunk) => overlaps(first.text, chunk))
  const endsInLast = chunks.some(
    (chunk) => overlaps(chunk, last.text) || overlaps(chunk, withSpeaker(last)),
  )
  return [...quoted, ...(startsInFirst ? [first] : []), ...(endsInLast ? [last] : [])]
}

/** The text without what a store may put around a chunk: a heading, a source line, a date or dots. */
function possibleChunks(text: string): string[] {
  const lines = text.split('\n')
  const belowHeading = lines.slice(0, MAX_HEADING_LINES + 1).map((_, at) => lines.slice(at))
  return [...belowHeading, lines.slice(0, -1)]
    .map((kept) => kept.join('\n'))
    .flatMap((chunk) => [chunk, chunk.replace(FRAME, '')])
}

/** Whether `before` ends as `after` starts, with a word's boundary on the outer side of either. */
function overlaps(before: string, after: string): boolean {
  const [head, tail] = [before.trim(), after.trim()]
  const isEdge = (character = ' '): boolean => !/[a-z0-9]/i.test(character)
  for (let at = Math.max(0, head.length - tail.length); at < head.length; at++) {
    if (head[at] !== tail[0] || !tail.startsWith(head.slice(at))) continue
    if (isEdge(head[at - 1]) || isEdge(tail[head.length - at])) return true
  }
  return false
}
