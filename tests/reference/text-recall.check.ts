import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createIndex } from '../../adapters/bm25/index.ts'
import { emptyHistory, extendHistory } from '../../src/analysis/diagnosis/history.ts'
import { createLocator } from '../../src/analysis/diagnosis/sources.ts'
import { sharedPath } from './shared.ts'

const items = JSON.parse(readFileSync(sharedPath('datasets', 'locomo', 'locomo10.json'), 'utf8'))

function sessionsOf({ conversation }) {
  return Object.entries(conversation)
    .filter(([key]) => /^session_\d+$/.test(key))
    .map(([id, turns]) => ({
      id,
      turns: turns.map(({ dia_id, speaker, text }) => ({ id: dia_id, speaker, text })),
    }))
}

const chunksOf =
  (size, change = String) =>
  (item) =>
    sessionsOf(item).flatMap(({ turns }) =>
      Array.from({ length: Math.ceil(turns.length / size) }, (_, at) => {
        const chunk = turns.slice(at * size, (at + 1) * size)
        const text = chunk.map(({ speaker, text }) => `${speaker}: ${text}`).join('\n')
        return { text: change(text), turnIds: chunk.map(({ id }) => id) }
      }),
    )

const facts = ({ observation }) =>
  Object.values(observation)
    .flatMap((bySpeaker) => Object.values(bySpeaker).flat())
    .map(([text, ids]) => ({ text, turnIds: String(ids).match(/D\d+:\d+/g) ?? [] }))

const bareWords = (text) => text.toLowerCase().replace(/\W+/g, ' ')

test.each([
  ['turns', chunksOf(1), 0.01],
  ['chunks of 4 turns', chunksOf(4), 0.01],
  ['sessions', chunksOf(1000), 0.01],
  ['chunks in lower case', chunksOf(4, (text) => text.toLowerCase()), 0.01],
  ['chunks without punctuation', chunksOf(4, bareWords), 0.01],
  ['facts', facts, 0.07],
])('recall from the text of %s is close to recall by ids', (name, memoriesOf, tolerance) => {
  const totals = { byIds: 0, byText: 0, questions: 0 }
  for (const item of items) {
    const history = emptyHistory()
    extendHistory(history, sessionsOf(item))
    const locator = createLocator(history.turns)
    locator.catchUp()
    const memories = memoriesOf(item)
    const index = createIndex()
    for (const { text } of memories) index.add(text)
    for (const { question, evidence, category } of item.qa) {
      const wanted = evidence.filter((id) => history.turnsById.has(id))
      if (category === 5 || wanted.length === 0) continue
      const hits = index.search(question, 10).map(({ document }) => memories[document])
      const shareIn = (ids) => wanted.filter((id) => ids.includes(id)).length / wanted.length
      totals.byIds += shareIn(hits.flatMap(({ turnIds }) => turnIds))
      totals.byText += shareIn(hits.flatMap(locator.sourcesOf).map(({ placed }) => placed.turn.id))
      totals.questions++
    }
  }
  const [byIds, byText] = [totals.byIds, totals.byText].map((sum) => sum / totals.questions)
  console.log(name, { byIds, byText })
  expect(Math.abs(byText - byIds)).toBeLessThan(tolerance)
})
