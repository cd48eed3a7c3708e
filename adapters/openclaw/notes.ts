import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Call, type Memory, type Session, withDate } from '../../src/kit.ts'
import { spokenParts } from '../shared/turns.ts'
import { AGENT } from './config.ts'
import type { Home } from './home.ts'

// Below memory-core's chunk size, so that a chunk is always a run of whole lines.
const MAX_TURN_CHARACTERS = 1200

/** One session as a Markdown file in the agent's workspace. */
export interface Note {
  /** As memory-core's hits name it. A name with a date would make its hits fade with age. */
  path: string
  sessionId: string
  time?: string
  lines: { text: string; turnId: string }[]
}

/** Counted from 1, both ends included. */
export interface LineRange {
  startLine: number
  endLine: number
}

/** A memory for each turn, or for each part of a long one, with its date and speaker. */
export function turnsOf(session: Session): Memory[] {
  return spokenParts(session.turns, MAX_TURN_CHARACTERS).map((turn) => ({
    text: withDate(turn.text, session),
    time: session.time,
    sessionId: session.id,
    turnIds: [turn.id],
  }))
}

export function noteOf(session: Session, index: number): Note {
  const lines = spokenParts(session.turns, MAX_TURN_CHARACTERS).flatMap((turn) =>
    withDate(turn.text, session)
      .split(/\r?\n/)
      .map((text) => ({ text, turnId: turn.id })),
  )
  return { path: `memory/session_${index}.md`, sessionId: session.id, time: session.time, lines }
}

export function excerptOf(note: Note, { startLine, endLine }: LineRange): Memory {
  const lines = note.lines.slice(startLine - 1, endLine)
  return {
    text: lines.map(({ text }) => text).join('\n'),
    time: note.time,
    sessionId: note.sessionId,
    turnIds: [...new Set(lines.map(({ turnId }) => turnId))],
  }
}

/** Writes the notes, and has memory-core chunk and embed them. */
export async function indexNotes(home: Home, notes: Note[], call: Call): Promise<void> {
  const workspace = join(home.folder, 'workspace')
  mkdirSync(join(workspace, 'memory'), { recursive: true })
  for (const { path, lines } of notes) {
    writeFileSync(join(workspace, path), lines.map(({ text }) => text).join('\n'))
  }
  await home.command(['memory', 'index', '--agent', AGENT], call)
}
