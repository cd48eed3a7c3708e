// Keyword search over whatever memories a store makes of each session.

import { createIndex } from '../../adapters/bm25/index.ts'
import type { Memory, Session, Store } from '../../src/kit.ts'

/** `memoriesOf` gives all that the store has, from all the sessions that it was given. */
export function keywordStore(memoriesOf: (sessions: Session[]) => Memory[]): Store {
  const sessions: Session[] = []
  let memories: Memory[] = []
  let index = createIndex()
  return {
    add: (session) => void sessions.push(session),
    flush() {
      memories = memoriesOf(sessions)
      index = createIndex()
      for (const { text } of memories) index.add(text)
    },
    list: () => memories,
    search: ({ text, topK }) =>
      index.search(text, topK).flatMap(({ document }) => memories[document] ?? []),
  }
}
