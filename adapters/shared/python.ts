import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { type Session, withDate } from '../../src/kit.ts'
import { roleOf, spokenParts } from './turns.ts'

/** The path of a Python store that ships with this package. */
export function builtInPython(name: string): string {
  const root = dirname(createRequire(import.meta.url).resolve('memtrial/package.json'))
  return join(root, 'adapters', 'python', `${name}.py`)
}

/** A `render` for a library that has no field for speaker or date, and learns only from the user. */
export function inText(maxTurnCharacters: number): (session: Session) => Session {
  return (session) => ({
    ...session,
    turns: spokenParts(session.turns, maxTurnCharacters).map((turn) => ({
      ...turn,
      role: roleOf(turn),
      text: withDate(turn.text, session),
    })),
  })
}
