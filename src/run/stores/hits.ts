import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { createSupport } from '../../analysis/diagnosis/citations.ts'
import type { Echo } from '../../analysis/diagnosis/echo.ts'
import type { Memory, Turn } from '../../contract/adapter.ts'
import type { HistorySession } from '../../contract/benchmark.ts'
import type { CaseRecord } from '../../contract/record.ts'
import { memoize } from '../../support/collections.ts'
import { CallError } from '../../support/errors.ts'
import { redactData } from '../../support/redact.ts'
import { parseDate } from '../../text/dates.ts'
import { createLocalizer } from '../../text/zones.ts'
import { readOpaqueId } from './opaque.ts'

/** Takes the place, and so the rank, of a hit that is not this scenario's. */
const WITHHELD = '(withheld: a memory of another scenario)'

const idSchema = z.union([z.string(), z.number()])
const timeSchema = z.union([z.string(), z.date(), z.number()])
const memorySchema = z.object({
  text: z.string(),
  id: idSchema.nullish(),
  time: timeSchema.nullish(),
  validUntil: timeSchema.nullish(),
  score: z.number().nullish().catch(null),
  turnIds: z.array(idSchema).nullish(),
  sessionId: idSchema.nullish(),
})
const memoriesSchema = z.compile(z.array(memorySchema))
type Returned = z.infer<typeof memorySchema>

export interface Hits extends Pick<CaseRecord, 'leaks' | 'citationsCut'> {
  memories: Memory[]
}

export interface HitReader {
  readHits(returned: unknown, method: string, echo?: Echo): Hits
  /** For all of a store, step after step: what has not changed is not checked again. */
  readList(returned: unknown): Memory[]
}

/** Checks what an adapter returned, and gives it the data set's own ids where it has earned them. */
export function createHitReader(
  history: HistorySession[],
  idPrefix: string,
  isForeignText?: (text: string) => boolean,
): HitReader {
  const supported = createSupport(history.flatMap(({ turns }) => turns))
  const localize = createLocalizer(history)
  const sessionOfTurn = new Map(
    history.flatMap((session) => session.turns.map((turn) => [turn, session] as const)),
  )

  // The same ids come back in search after search.
  const placeOf = memoize(readOpaqueId)

  function hasForeignId({ id, sessionId, turnIds }: Returned): boolean {
    const isForeign = (given: Returned['id']): boolean =>
      typeof given === 'string' && (placeOf(given)?.prefix ?? idPrefix) !== idPrefix
    return isForeign(id) || isForeign(sessionId) || Boolean(turnIds?.some(isForeign))
  }

  function citedTurns({ turnIds }: Returned): Turn[] {
    const turns = new Set<Turn>()
    for (const id of turnIds ?? []) {
      const place = placeOf(String(id))
      const turn = place && history[place.session]?.turns[place.turn ?? -1]
      if (turn) turns.add(turn)
    }
    return [...turns]
  }

  function sessionOf(
    { text, sessionId }: Returned,
    turns: Turn[],
    echo?: Echo,
  ): HistorySession | undefined {
    const named = history[placeOf(String(sessionId))?.session ?? -1]
    const sources = turns.map((turn) => sessionOfTurn.get(turn))
    if (!named) return new Set(sources).size === 1 ? sources[0] : undefined
    const isEarned = sources.includes(named) || supported(text, named.turns, echo).length > 0
    return isEarned ? named : undefined
  }

  function check(given: Returned[], echo?: Echo): Hits {
    const memories: Memory[] = []
    let leaks = 0
    let citationsCut = 0
    for (const memory of given) {
      const id = memory.id?.toString()
      if (hasForeignId(memory) || isForeignText?.(memory.text)) {
        leaks++
        memories.push({ text: WITHHELD, id, turnIds: memory.turnIds ? [] : undefined })
        continue
      }
      const cited = citedTurns(memory)
      const turns = supported(memory.text, cited, echo)
      const session = sessionOf(memory, turns, echo)
      const isSessionCut = cited.length === 0 && !session && readOpaqueId(memory.sessionId)
      citationsCut += isSessionCut ? 1 : cited.length - turns.length
      memories.push(
        localize({
          // The text goes on to the answer model's server.
          text: redactData(memory.text),
          id,
          time: timeOf(memory.time),
          validUntil: timeOf(memory.validUntil),
          score: memory.score ?? undefined,
          turnIds: cited.length > 0 ? turns.map((turn) => turn.id) : undefined,
          sessionId: session?.id,
        }),
      )
    }
    return { memories, leaks: leaks || undefined, citationsCut: citationsCut || undefined }
  }

  let listed: { given: Returned[]; memories: Memory[] } = { given: [], memories: [] }

  function readList(returned: unknown): Memory[] {
    const items = Array.isArray(returned) ? returned : parseMemories(returned, 'list')
    const { given, memories } = listed
    // A store lists its oldest memories first, or its newest.
    const start = countSame(given, items)
    const end = countSame(given.slice(start).reverse(), items.slice(start).reverse())
    const changed = parseMemories(items.slice(start, items.length - end), 'list')
    const replaced = <Item>(all: Item[], middle: Item[]): Item[] =>
      all.slice(0, start).concat(middle, all.slice(all.length - end))
    listed = {
      given: replaced(given, changed),
      memories: replaced(memories, check(changed).memories),
    }
    return listed.memories
  }

  return {
    readHits: (returned, method, echo) => check(parseMemories(returned, method), echo),
    readList,
  }
}

/** How many of the first items say what they said before. */
function countSame(before: Returned[], now: Returned[]): number {
  let count = 0
  while (count < before.length && isSame(before[count] as Returned, now[count])) count++
  return count
}

/** A list's scores mean nothing. */
function isSame(old: Returned, item: Returned | undefined): boolean {
  return (
    old.text === item?.text &&
    old.id === item.id &&
    old.sessionId === item.sessionId &&
    (old.time === item.time || isDeepStrictEqual(old.time, item.time)) &&
    (old.validUntil === item.validUntil || isDeepStrictEqual(old.validUntil, item.validUntil)) &&
    areSameIds(old.turnIds, item.turnIds)
  )
}

function areSameIds(a: Returned['turnIds'], b: Returned['turnIds']): boolean {
  if (!a || !b) return a === b
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false
  return a.length === b.length
}

function parseMemories(returned: unknown, method: string): Returned[] {
  const result = memoriesSchema.safeParse(returned)
  if (result.success) return result.data
  const [issue] = result.error.issues
  const place = issue?.path.length ? `at ${issue.path.join('.')}: ` : ''
  throw new CallError(
    'permanent',
    `The adapter's ${method} must return an array of { text } objects (${place}${issue?.message}).`,
  )
}

const readTime = memoize((text) => parseDate(text) ?? text)

function timeOf(time: Returned['time']): string | undefined {
  if (time instanceof Date) return time.toISOString()
  return time ? redactData(readTime(String(time))) : undefined
}
