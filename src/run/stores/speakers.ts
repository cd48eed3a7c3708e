import type { Session } from '../../contract/adapter.ts'
import type { Question } from '../../contract/benchmark.ts'
import type { Found, Retriever } from '../answerers/answerer.ts'
import { createRetriever, type StepView } from './retriever.ts'
import type { Site } from './site.ts'

/** The session as a speaker's own store gets it. */
export function asSeenBy(owner: string | undefined, session: Session): Session {
  if (owner === undefined) return session
  const turns = session.turns.map((turn) => {
    const isOwn = turn.speaker?.toLowerCase() === owner.toLowerCase()
    return { ...turn, role: isOwn ? 'user' : 'assistant', fixedRole: true } as const
  })
  return { ...session, turns }
}

/** Searches every store for top-k hits of its own. The first hits come first, then the second. */
export function joinStores(site: Site, views: StepView[]): Retriever {
  const [first] = views as [StepView]
  if (views.length === 1) return createRetriever(site, first)
  const retrievers = views.map((view) => createRetriever(asOneOf(views.length, site), view))
  const isListed = views.every(({ stored }) => stored)
  const stored = isListed ? views.flatMap((view) => view.stored ?? []) : null
  const whole = createRetriever(site, { ...first, stored })

  function join(question: Question, parts: Found['fields'][]): Found {
    const ranked = parts.flatMap(({ memories }, at) =>
      (memories ?? []).map((memory, rank) => {
        memory.storeOf = site.scenario.speakers[at]
        return { memory, rank }
      }),
    )
    const memories = ranked.sort((a, b) => a.rank - b.rank).map(({ memory }) => memory)
    const total = (read: (fields: Found['fields']) => number | undefined): number =>
      parts.reduce((sum, fields) => sum + (read(fields) ?? 0), 0)
    const fields = {
      ...whole.gather(question, memories).fields,
      timings: { searchMs: total(({ timings }) => timings?.searchMs) },
      leaks: total(({ leaks }) => leaks) || undefined,
      hitsCut: total(({ hitsCut }) => hitsCut) || undefined,
      citationsCut: total(({ citationsCut }) => citationsCut) || undefined,
      wholeStore: parts.every(({ wholeStore }) => wholeStore) || undefined,
    }
    return { memories, fields }
  }

  async function search(question: Question, query?: string): Promise<Found> {
    const parts: Found['fields'][] = []
    for (const retriever of retrievers) parts.push((await retriever.search(question, query)).fields)
    const { memories, fields } = join(question, parts)
    const swept = Object.keys(parts[0]?.sweptSearches ?? {}).map((topK) => {
      const smaller = parts.map(({ sweptSearches }) => sweptSearches?.[topK] ?? {})
      return [topK, join(question, smaller).fields]
    })
    const sweptSearches = swept.length > 0 ? Object.fromEntries(swept) : undefined
    return { memories, fields: { ...fields, sweptSearches } }
  }

  return { ...whole, search }
}

/** The stores share the context budget. One store's miss may be another's hit, so none is probed. */
function asOneOf(count: number, site: Site): Site {
  const { settings } = site.setup
  const contextBudget = settings.contextBudget && Math.ceil(settings.contextBudget / count)
  const shared = { ...settings, contextBudget, probeDepth: undefined }
  return { ...site, setup: { ...site.setup, settings: shared } }
}
