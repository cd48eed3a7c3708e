// Some harnesses keep a store for each speaker, in which that speaker is the user, and search both.
import { createTracer } from '../../analysis/diagnosis/trace.ts'
import type { Session } from '../../contract/adapter.ts'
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

/** Searches every store for top-k hits of its own, and gives them store by store. */
export function joinStores(site: Site, views: StepView[]): Retriever {
  const [first] = views as [StepView]
  if (views.length === 1) return createRetriever(site, first)
  const retrievers = views.map((view) => createRetriever(site, view))
  const isListed = views.every(({ stored }) => stored)
  const stored = isListed ? views.flatMap((view) => view.stored ?? []) : null
  const trace = createTracer(site.history.slice(0, first.sessionCount), stored, first.index)

  const fromAll =
    (method: 'search' | 'answer' | 'added'): Retriever['search'] =>
    async (question, query) => {
      const parts: Found[] = []
      for (const retriever of retrievers) parts.push(await retriever[method](question, query))
      const memories = parts.flatMap((part, at) =>
        (part.memories ?? []).map((memory) => ({ ...memory, storeOf: site.scenario.speakers[at] })),
      )
      const total = (read: (fields: Found['fields']) => number | undefined): number =>
        parts.reduce((sum, { fields }) => sum + (read(fields) ?? 0), 0)
      const fields = {
        memories,
        memoryCount: memories.length,
        trace: trace(question, memories),
        timings: { searchMs: total(({ timings }) => timings?.searchMs) },
        leaks: total(({ leaks }) => leaks) || undefined,
        hitsCut: total(({ hitsCut }) => hitsCut) || undefined,
        citationsCut: total(({ citationsCut }) => citationsCut) || undefined,
        wholeStore: parts.every((part) => part.fields.wholeStore) || undefined,
      }
      return { memories, fields }
    }
  const gather: Retriever['gather'] = (question, memories) => ({
    memories,
    fields: { memories, memoryCount: memories.length, trace: trace(question, memories) },
  })
  return { gather, search: fromAll('search'), answer: fromAll('answer'), added: fromAll('added') }
}
