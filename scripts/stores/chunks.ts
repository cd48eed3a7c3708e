// A store of so many turns a memory, for the figures in docs/retrieval.md.

import { type Adapter, type Session, type Turn, withSpeaker } from '../../src/kit.ts'
import { keywordStore } from './keyword.ts'

type Size = number | 'session' | 'history'

function chunksOf(sessions: Session[], size: Size): Turn[][] {
  if (size === 'history') return [sessions.flatMap(({ turns }) => turns)]
  if (size === 'session') return sessions.map(({ turns }) => turns)
  return sessions.flatMap(({ turns }) =>
    Array.from({ length: Math.ceil(turns.length / size) }, (_, at) =>
      turns.slice(at * size, (at + 1) * size),
    ),
  )
}

export default ({ size = 1 }: { size?: Size }): Adapter => ({
  name: 'chunks',
  open: () =>
    keywordStore((sessions) =>
      chunksOf(sessions, size).map((turns) => ({
        text: turns.map(withSpeaker).join('\n'),
        turnIds: turns.map(({ id }) => id),
      })),
    ),
})
