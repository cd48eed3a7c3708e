// A data set's own ids can give away where the evidence is, so adapters get positions instead.
import type { Session } from '../../contract/adapter.ts'
import type { HistorySession, Question } from '../../contract/benchmark.ts'
import { sha256 } from '../../support/hash.ts'
import { adapterTimes } from '../../text/zones.ts'

// The ids in a kept store of release 0.1.0 have no prefix.
const OPAQUE_ID = /^(m[0-9a-f]{10})?s([1-9]\d*)(?:t([1-9]\d*))?$/

/** What a scenario's ids start with: its own, and the same in every run. */
export function idPrefixOf(benchmark: string, scenario: string): string {
  return `m${sha256(`${benchmark}/${scenario}`).slice(0, 10)}`
}

function opaqueId(prefix: string, session: number, turn?: number): string {
  return `${prefix}s${session + 1}${turn === undefined ? '' : `t${turn + 1}`}`
}

export interface OpaquePlace {
  prefix?: string
  session: number
  turn?: number
}

export function readOpaqueId(id: unknown): OpaquePlace | undefined {
  const match = typeof id === 'string' && OPAQUE_ID.exec(id)
  if (!match) return undefined
  const { 1: prefix, 2: session, 3: turn } = match
  return { prefix, session: Number(session) - 1, turn: turn ? Number(turn) - 1 : undefined }
}

/** The dialogue only, whatever else the benchmark keeps on a session or a turn. */
export function opaqueSession(
  { time, turns }: HistorySession,
  position: number,
  prefix: string,
): Session {
  return {
    id: opaqueId(prefix, position),
    ...adapterTimes(time),
    turns: turns.map(({ role, speaker, text }, index) => ({
      id: opaqueId(prefix, position, index),
      role,
      ...(speaker && { speaker }),
      text,
    })),
  }
}

export function opaqueEvidence(
  history: HistorySession[],
  evidence: Question['evidence'],
  prefix: string,
): string[] {
  const turnIds = new Set(evidence?.turnIds)
  const sessionIds = new Set(turnIds.size > 0 ? [] : evidence?.sessionIds)
  return history.flatMap((session, position) =>
    session.turns.flatMap((turn, index) =>
      turnIds.has(turn.id) || sessionIds.has(session.id) ? opaqueId(prefix, position, index) : [],
    ),
  )
}
