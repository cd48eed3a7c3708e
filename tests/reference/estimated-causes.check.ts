import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createIndex } from '../../adapters/bm25/index.ts'
import { causeOf } from '../../src/analysis/diagnosis/cause.ts'
import { createTracer } from '../../src/analysis/diagnosis/trace.ts'
import { sharedPath } from './shared.ts'

const items = JSON.parse(readFileSync(sharedPath('datasets', 'locomo', 'locomo10.json'), 'utf8'))

function sessionsOf({ conversation }) {
  return Object.entries(conversation)
    .filter(([key]) => /^session_\d+$/.test(key))
    .map(([id, turns]) => ({
      id,
      turns: turns.map(({ dia_id, speaker, text }) => ({
        id: dia_id,
        role: 'user',
        speaker,
        text,
      })),
    }))
}

const STORES = {
  turns: (item) =>
    sessionsOf(item)
      .flatMap(({ turns }) => turns)
      .map(({ id, speaker, text }) => ({ text: `${speaker}: ${text}`, turnIds: [id] })),
  // LoCoMo's observations are facts in other words, each with the turns that it came from.
  facts: ({ observation }) =>
    Object.values(observation)
      .flatMap((bySpeaker) => Object.values(bySpeaker).flat())
      .map(([text, ids]) => ({ text, turnIds: String(ids).match(/D\d+:\d+/g) })),
}

/** The cause that each question would get if its answer were wrong. */
function causesOf(item, memories) {
  const index = createIndex()
  for (const { text } of memories) index.add(text)
  const trace = createTracer(sessionsOf(item), memories)
  return item.qa
    .filter(({ category }) => category !== 5)
    .map(({ question, answer, evidence }) => {
      const hits = index.search(question, 20).map(({ document }) => memories[document])
      const asked = { text: question, gold: String(answer), evidence: { turnIds: evidence } }
      return causeOf({ correct: false, answer: 'wrong', trace: trace(asked, hits) }).name
    })
}

test.each([
  ['turns', 0.99],
  ['facts', 0.75],
])('causes estimated from the text of %s agree with those told by ids', (kind, floor) => {
  const agreements = items.flatMap((item) => {
    const memories = STORES[kind](item)
    const byIds = causesOf(item, memories)
    const withoutIds = memories.map(({ text }) => ({ text }))
    return causesOf(item, withoutIds).map((name, at) => name === byIds[at])
  })
  const share = agreements.filter(Boolean).length / agreements.length
  console.log(`${kind}: ${(share * 100).toFixed(1)}% of ${agreements.length} causes agree`)
  expect(share).toBeGreaterThan(floor)
})
