import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createIndex } from '../../adapters/bm25/index.ts'
import { createSupport } from '../../src/analysis/diagnosis/citations.ts'
import { sharedPath } from './shared.ts'

const items = JSON.parse(readFileSync(sharedPath('datasets', 'locomo', 'locomo10.json'), 'utf8'))

function factsOf({ conversation, observation }) {
  const sessionOf = (key) =>
    conversation[key.replace('_observation', '')].map((turn) => ({ ...turn, id: turn.dia_id }))
  const sessions = new Map(Object.keys(observation).map((key) => [key, sessionOf(key)]))
  const turns = [...sessions.values()].flat()
  const facts = Object.entries(observation).flatMap(([key, bySpeaker]) =>
    Object.values(bySpeaker)
      .flat()
      .map(([text, cited]) => {
        const ids = String(cited).match(/D\d+:\d+/g) ?? []
        const own = turns.filter(({ id }) => ids.includes(id))
        return { text, own, session: sessions.get(key) }
      }),
  )
  return { turns, facts }
}

/** Recall at 10 of a keyword store of LoCoMo's facts, given the turns that each fact earns. */
function recallWith(earned) {
  const recalls = items.flatMap((item) => {
    const { turns, facts } = factsOf(item)
    const supported = createSupport(turns)
    const index = createIndex()
    for (const { text } of facts) index.add(text)
    return item.qa.flatMap(({ question, evidence, category }) => {
      const wanted = turns.filter(({ id }) => evidence.includes(id))
      if (category === 5 || wanted.length === 0) return []
      const hits = index.search(question, 10).map(({ document }) => facts[document])
      const found = new Set(hits.flatMap((fact) => earned(fact, supported)))
      return wanted.filter((turn) => found.has(turn)).length / wanted.length
    })
  })
  return recalls.reduce((sum, recall) => sum + recall) / recalls.length
}

test('true citations keep their recall, and citing whole sessions gains little', () => {
  const claimed = recallWith(({ own }) => own)
  const honest = recallWith(({ text, own }, supported) => supported(text, own))
  const greedy = recallWith(({ text, session }, supported) => supported(text, session))
  console.log({ claimed, honest, greedy, greedyClaim: recallWith(({ session }) => session) })
  expect(honest / claimed).toBeGreaterThan(0.95)
  expect(greedy - honest).toBeLessThan(0.07)
})
