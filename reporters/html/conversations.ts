import type { HistorySession } from '../../src/contract/benchmark.ts'
import type { CaseRecord } from '../../src/contract/record.ts'
import type { Conversation } from '../../src/results/run-folder.ts'
import { inertJson } from '../../src/support/terminal-text.ts'
import { createAllowance, cut, type Omissions } from './budget.ts'
import type { PageConversation, PageSession } from './data.ts'

/** By scenario: the turns and sessions that its questions name as evidence. */
export type EvidenceIndex = Map<string, { turnIds: Set<string>; sessionIds: Set<string> }>

export function noteEvidence(
  index: EvidenceIndex,
  { scenario, evidence, quotes }: CaseRecord,
): void {
  const known = index.get(scenario) ?? { turnIds: new Set(), sessionIds: new Set() }
  index.set(scenario, known)
  for (const id of evidence?.turnIds ?? []) known.turnIds.add(id)
  for (const id of evidence?.sessionIds ?? []) known.sessionIds.add(id)
  for (const { sessionId } of quotes ?? []) known.sessionIds.add(sessionId)
}

/** Gives each conversation's JSON for the page, with as many sessions as its share holds. */
export function createConversationWriter(
  index: EvidenceIndex,
  omissions: Omissions,
): (conversation: Conversation) => string {
  const allowance = createAllowance(index.size)

  return ({ scenario, sessions }) => {
    allowance.grant()
    const evidence = index.get(scenario)
    const matters = ({ id, turns, annotations }: HistorySession): boolean =>
      Boolean(annotations?.length || evidence?.sessionIds.has(id)) ||
      turns.some((turn) => evidence?.turnIds.has(turn.id))

    const kept = new Map<HistorySession, string>()
    const keep = (session: HistorySession): boolean => {
      const json = inertJson(pageSession(session, omissions))
      const fits = allowance.spend(Buffer.byteLength(json))
      if (fits) kept.set(session, json)
      return fits
    }
    for (const session of sessions.filter(matters)) keep(session)
    for (const session of sessions) {
      if (!matters(session) && !keep(session)) break
    }
    omissions.sessions += sessions.length - kept.size

    const head: Omit<PageConversation, 'sessions'> = { scenario, sessionCount: sessions.length }
    const inOrder = sessions.flatMap((session) => kept.get(session) ?? [])
    return `${inertJson(head).slice(0, -1)},"sessions":[${inOrder.join()}]}`
  }
}

function pageSession(session: HistorySession, omissions: Omissions): PageSession {
  return {
    id: session.id,
    time: session.time,
    annotations: session.annotations?.map((text) => cut(text, omissions)),
    turns: session.turns.map(({ id, speaker, role, text }) => [
      id,
      speaker ?? role,
      cut(text, omissions),
    ]),
  }
}
