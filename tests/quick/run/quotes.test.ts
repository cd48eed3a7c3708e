import { expect, test } from 'vitest'
import halumem from '../../../benches/halumem/benchmark.ts'
import memconflict from '../../../benches/memconflict/benchmark.ts'
import { createHistoryIndex, indexThrough } from '../../../src/analysis/diagnosis/trace.ts'
import { quoteEvidence } from '../../../src/run/stores/quotes.ts'
import { fileWith, loadData, questionsOf } from '../../support/bench-parts.ts'

test('evidence turns are quoted, a long one in part', () => {
  const turns = [
    { id: 't1', role: 'user', speaker: 'Ines', text: 'At the pier.' },
    { id: 't2', role: 'assistant', text: 'x'.repeat(5000) },
  ]
  const sessions = [{ id: 's', turns }]
  const { history } = indexThrough(createHistoryIndex(), sessions)
  const quotes = quoteEvidence({ evidence: { turnIds: ['t1', 'gone', 't2'] } }, sessions, history)
  expect(quotes).toEqual([
    { sessionId: 's', turnId: 't1', speaker: 'Ines', text: 'At the pier.' },
    { sessionId: 's', turnId: 't2', speaker: 'assistant', text: `${'x'.repeat(999)}…` },
  ])
})

test('a MemConflict question leads to both sides of its own conflict', async () => {
  const claim = (Conflict_ID, Role, Value) => ({ Conflict_ID, Role, Value })
  const ask = (question_id, conflict_type, question, answer) => ({
    question_id,
    conflict_type,
    question,
    answer,
  })
  const sessions = [
    {
      said: ['Hello.', 'I live in Porto, and I studied botany.'],
      Static_Conflict_Information: [
        claim('SC_1', 'Point_A', 'Botany'),
        claim('SC_2', 'Point_A', 'Ines'),
      ],
    },
    {
      said: ['My sister studied law.'],
      Static_Conflict_Information: [claim('SC_1', 'Distractor', 'Law')],
    },
    {
      said: ['I studied geology.', 'I am busy.', 'I have moved to Faro.'],
      Static_Conflict_Information: [claim('SC_1', 'Point_B', 'Geology')],
      Updated_Attributes: [
        { Attribute: 'Work_Status', Before: { State: 'Free' }, After: { State: 'Busy' } },
        { Attribute: 'Residence', Before: 'Porto', After: 'Faro' },
      ],
      Session_Questions: [
        ask('Q1', 'static_conflict', 'What did the user study?', 'Botany.'),
        ask('Q2', 'dynamic_conflict', 'Did the residence change?', 'Yes.'),
      ],
    },
  ]
  const chain = sessions.map(({ said, ...session }, at) => ({
    Session_ID: at,
    Date: '2022-01-05',
    Session_Dialogue: { turn_1: said.map((content) => ({ role: 'user', content })) },
    ...session,
  }))
  const path = fileWith('data.jsonl', { ID: 'p', Full_Session_Chain: chain })
  const dataset = await loadData(memconflict, { path })
  const history = await dataset.scenarios[0].sessions()
  const turnIds = questionsOf(dataset).map((question) =>
    quoteEvidence(question, history).map(({ turnId }) => turnId),
  )
  expect(turnIds).toEqual([
    ['s0:2', 's2:1'],
    ['s0:2', 's2:3'],
  ])
  expect(questionsOf(dataset).map(({ evidence }) => evidence)).toEqual([undefined, undefined])
})

test('a HaluMem question leads to its memory points, as their sessions list them', async () => {
  const [scenario] = (await loadData(halumem)).scenarios
  const history = await scenario.sessions()
  const questions = questionsOf({ scenarios: [scenario] }).filter(({ evidence }) => evidence)
  expect(questions.length).toBeGreaterThan(2)
  for (const question of questions) {
    const quotes = quoteEvidence(question, history)
    expect(quotes).toHaveLength(question.data.keyPoints.length)
    for (const [at, { sessionId, annotation }] of quotes.entries()) {
      expect(annotation).toContain(question.data.keyPoints[at])
      expect(history.find(({ id }) => id === sessionId).annotations).toContain(annotation)
    }
  }
})
