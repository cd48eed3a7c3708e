import { describe, expect, test } from 'vitest'
import { profileOf } from '../../../benches/locomo/profiles.ts'
import { departuresOf, judgeNotes } from '../../../src/analysis/harness-notes.ts'

describe('departures from a profile', () => {
  const profile = { ...profileOf({ profile: 'mem0' }), questionCount: 4, departures: [] }
  const records = profile.categories.map((category) => ({ category, status: 'scored' }))
  const faithful = {
    profile,
    split: 'locomo10',
    until: 'judge',
    cases: records,
    adapter: { traits: {} },
    servedModels: { answer: ['gpt-4o-mini-2024-07-18'], judge: [] },
    fingerprint: {
      topK: 30,
      answerer: 'openai/gpt-4o-mini',
      answerParams: {},
      judge: 'published',
      judgeModel: 'gpt-4o-mini',
      judgeParams: {},
      judgeVotes: 1,
    },
  }

  test('a faithful run has none', () => {
    expect(departuresOf(faithful, records)).toEqual([])
  })

  test.each([
    [{ topK: 10 }, 'Top-k is 10, not 30.'],
    [{ answerer: 'gpt-6-luna' }, 'The answerer is gpt-6-luna, not gpt-4o-mini.'],
    [{ judgeModel: 'gpt-4o' }, 'The judge model is gpt-4o, not gpt-4o-mini.'],
    [{ judge: 'lexical', judgeModel: null }, 'The judge is lexical, not the published one.'],
    [{ answerParams: { temperature: 1 } }, 'The answer requests also have {"temperature":1}.'],
    [{ contextBudget: 500 }, 'The memories are cut to 500 tokens.'],
    [{ judgeVotes: 3 }, 'Each answer is judged 3 times, not once.'],
  ])('%j is one', (change, sentence) => {
    const fingerprint = { ...faithful.fingerprint, ...change }
    expect(departuresOf({ ...faithful, fingerprint }, records)).toEqual([sentence])
  })

  test.each([
    [{ split: 'sample' }, 'split is sample'],
    [{ servedModels: { answer: ['qwen3'], judge: [] } }, 'answerer is qwen3'],
    [{ templates: { judge: 'Mine' } }, "judge prompt is the user's own"],
    [{ adapter: { traits: { reference: 'context' } } }, 'There is one store'],
    [{ adapter: { traits: { maxTopK: 25 } } }, 'at most 25 hits'],
    [
      { profile: profileOf({ profile: 'mem0', storePer: 'conversation' }) },
      'for each conversation',
    ],
  ])('the manifest shows it: %#', (change, part) => {
    expect(departuresOf({ ...faithful, ...change }, records).join(' ')).toContain(part)
  })

  test('another selection is one, and so is an error', () => {
    const others = [...records.slice(2), { category: 'adversarial', status: 'error' }]
    expect(departuresOf({ ...faithful, cases: others }, others)).toEqual([
      'Categories are added: adversarial.',
      'Categories are left out: multi-hop, temporal.',
      'The number of questions is 3, not 4.',
      'Cases without a score are left out of the mean: 1.',
    ])
  })
})

test.each([
  [{}, true],
  [{ gold: 'No' }, true],
  [{ answer: "I don't know." }, true],
  [{ correct: false }, false],
  [{ unanswerable: true }, false],
  [{ gold: 'Not mentioned' }, false],
  [{ answer: 'Porto, though the street is not mentioned.' }, false],
])('in a run of one case, an accepted abstention with %j is flagged: %s', (change, isFlagged) => {
  const record = { id: 'c/q1', gold: 'Porto', answer: 'No information available.', correct: true }
  const notes = judgeNotes({ fingerprint: { judgeModel: 'small' } }, [{ ...record, ...change }])
  expect(notes).toEqual(isFlagged ? [expect.stringMatching(/"no information".*c\/q1/)] : [])
})
