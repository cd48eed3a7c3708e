import type { Memory, Traits } from '../../contract/adapter.ts'
import { isCallError } from '../../support/errors.ts'
import { shorten } from '../../support/terminal-text.ts'
import {
  type Driver,
  eventually,
  failsDuring,
  type Outage,
  stating,
  type Timing,
  TOP_K,
} from './driver.ts'
import { BOAT, BROAD_QUESTION, DOG, type Fact, INSTRUMENT, JOB, SISTER } from './story.ts'

const SMALL_TOP_K = 2
const DAY_MS = 86_400_000
const MAX_QUOTED_CHARACTERS = 300

const MAIN_FACTS = [DOG, JOB, INSTRUMENT]

/** What the rules examine: two stores that were filled and whose facts were found. */
export interface Trial {
  traits: Traits
  timing: Timing
  outage?: Outage
  /** Holds `MAIN_FACTS`. */
  main: Driver
  /** Holds `SISTER`. */
  other: Driver
  /** Facts that became searchable only after the store had said that it was ready. */
  late: Fact[]
  listedBeforeAdding: Memory[]
  openEmpty(): Promise<Driver>
  reopen(driver: Driver): Promise<Driver>
  clear(driver: Driver): Promise<void>
}

/** Throws when the rule is broken. */
export type Rule = (trial: Trial) => Promise<{ skipped: string } | undefined>

export function quote(memories: Memory[]): string {
  return shorten(JSON.stringify(memories.map(({ text }) => text)), MAX_QUOTED_CHARACTERS)
}

function demand(holds: boolean, complaint: string): undefined {
  if (!holds) throw new Error(complaint)
}

async function holds(driver: Driver, fact: Fact): Promise<boolean> {
  return [...(await driver.recall(fact)), ...stating(fact, await driver.list())].length > 0
}

const readiness: Rule = async ({ late }) =>
  demand(
    late.length === 0,
    `"${late[0]?.marker}" became searchable only after the store had counted as ready. ` +
      'Make `ready` return false until indexing has ended.',
  )

const speakers: Rule = async ({ main, timing }) => {
  if (await eventually(async () => (await main.recall(BOAT)).length > 0, timing)) return
  throw new Error(
    `"${BOAT.question}" should find "${BOAT.marker}", but gave ` +
      `${quote(await main.search(BOAT.question))}. The second speaker said it, in a turn whose ` +
      'role is `assistant`. If the backend learns only from the user, send each turn that has ' +
      'a `speaker` as `user`, with that name in its text.',
  )
}

const isolation: Rule = async ({ main, other }) => {
  for (const [driver, fact] of [
    [other, DOG],
    [main, SISTER],
  ] as const) {
    demand(
      !(await holds(driver, fact)),
      `"${fact.marker}" was added to one scope and came back from another. ` +
        'Keep every write, search and list within `scope.id`.',
    )
  }
}

const dates: Rule = async ({ traits, main }) => {
  if (traits.dates === 'none') return { skipped: "the adapter declares dates: 'none'" }
  for (const fact of [DOG, JOB]) {
    const said = String(fact.session.time)
    // A day either way allows for a backend that keeps only the date, in its own zone.
    const isDated = ({ text, time }: Memory): boolean =>
      time
        ? Math.abs(Date.parse(time) - Date.parse(said)) <= DAY_MS
        : text.includes(said.slice(0, 4))
    const hits = await main.recall(fact)
    demand(
      hits.some((hit) => isDated(hit) || isDated({ text: hit.text })),
      `"${fact.marker}" was said at ${said}, but came back with time ${hits[0]?.time ?? 'unset'} ` +
        `as ${quote(hits)}. Return the session's time, write it into the text, ` +
        "or declare the trait dates: 'none'.",
    )
  }
}

const topK: Rule = async ({ main }) => {
  const many = await main.search(BROAD_QUESTION)
  for (const limit of [1, SMALL_TOP_K]) {
    const { length } = await main.search(BROAD_QUESTION, limit)
    demand(length <= limit, `A search with topK ${limit} gave ${length} hits. Pass topK on.`)
  }
  return many.length > 1 ? undefined : { skipped: 'no search gave more than one hit' }
}

const sources: Rule = async ({ main }) => {
  let isTraced = false
  for (const fact of MAIN_FACTS) {
    const hits = await main.recall(fact)
    const turnIds = hits.flatMap((hit) => hit.turnIds ?? [])
    const sessionIds = hits.flatMap((hit) => hit.sessionId ?? [])
    for (const [ids, wanted] of [
      [turnIds, fact.turnId],
      [sessionIds, fact.session.id],
    ] as const) {
      isTraced ||= ids.length > 0
      demand(
        ids.length === 0 || ids.includes(wanted),
        `"${fact.marker}" came from ${wanted}, but its hits name ${ids.join(', ')}.`,
      )
    }
  }
  return isTraced ? undefined : { skipped: 'hits have no turnIds or sessionId' }
}

const listing: Rule = async ({ main, listedBeforeAdding }) => {
  if (!main.store.list) return { skipped: 'the store has no `list`' }
  demand(listedBeforeAdding.length === 0, `A new scope listed ${quote(listedBeforeAdding)}.`)
  const listed = await main.list()
  for (const fact of MAIN_FACTS) {
    demand(
      stating(fact, listed).length > 0,
      `Search finds "${fact.marker}", but list leaves it out. Read every page.`,
    )
  }
}

const persistence: Rule = async ({ traits, main, reopen }) => {
  if (!traits.persistent) return { skipped: 'the adapter is not declared persistent' }
  const hits = await (await reopen(main)).recall(DOG)
  return demand(hits.length > 0, `"${DOG.marker}" was gone once the scope was opened again.`)
}

const failures: Rule = async ({ main, outage, openEmpty, timing }) => {
  let hits: Memory[] = []
  const searchFailed = await failsDuring(outage, main, async (call) => {
    hits = await main.store.search({ text: DOG.question, topK: TOP_K }, call)
  })
  demand(
    searchFailed || stating(DOG, hits).length > 0,
    `During an outage, search gave ${quote(hits)}, which would be scored as a miss. Let it throw.`,
  )
  const empty = await openEmpty()
  const addFailed = await failsDuring(outage, empty, async (call) => {
    await empty.store.add(structuredClone(SISTER.session), call)
    await empty.store.flush?.(call)
  })
  const wasReported =
    addFailed ||
    (await empty.waitUntilReady().then(
      () => false,
      () => true,
    ))
  demand(
    wasReported || (await eventually(() => holds(empty, SISTER), timing)),
    'A session added during an outage was lost without an error. Let `add` or `ready` throw.',
  )
  return searchFailed || wasReported
    ? undefined
    : { skipped: 'the outage did not reach this backend' }
}

const clearing: Rule = async ({ traits, main, other, clear, reopen, timing }) => {
  if (!main.store.clear) return { skipped: 'the store has no `clear`' }
  await clear(main)
  const isGone = async (): Promise<boolean> => {
    try {
      const cleared = traits.persistent ? await reopen(main) : main
      return !(await holds(cleared, DOG)) && !(await holds(cleared, INSTRUMENT))
    } catch (error) {
      if (isCallError(error) && error.status === 404) return true
      throw error
    }
  }
  demand(await eventually(isGone, timing), 'Memories still came back after `clear`.')
  return demand(await holds(other, SISTER), 'Clearing one scope also emptied another.')
}

/** In the order in which they run: clearing comes last. */
export const RULES: Record<string, Rule> = {
  'readiness is honest': readiness,
  'both speakers are kept': speakers,
  'scopes do not leak': isolation,
  'dates survive': dates,
  'top-k holds': topK,
  'hits name their source': sources,
  'list shows everything': listing,
  'a reopened scope keeps its memories': persistence,
  'failures surface': failures,
  'clear clears': clearing,
}
