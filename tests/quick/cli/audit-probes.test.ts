import { describe, expect, test } from 'vitest'
import { deriveProbes } from '../../../cli/audit/derive.ts'
import { readProbes } from '../../../cli/audit/probes.ts'
import { tally } from '../../../cli/audit/tally.ts'
import { fileWith } from '../../support/bench-parts.ts'

const asked = (text, gold, more) => ({
  id: text,
  scenario: { id: 'chat' },
  question: { text, gold, ...more },
})
const answersOf = (kind, cases) =>
  deriveProbes(cases)
    .filter((probe) => probe.kind === kind)
    .map((probe) => probe.answer)

describe('derived probes', () => {
  test.for([
    ['The week before 7 November 2023', 'The week before 7 March 2023'],
    ['2022', '2019'],
    ['7 days. 8 days is also acceptable.', '17 days. 19 days is also acceptable.'],
    ['$1,200', '$2403'],
    ['Likely no; she prefers tea', 'Yes.'],
    ['Yes', 'No.'],
    ['No Country for Old Men', undefined],
    ['A PS5', undefined],
  ])('%j is made wrong as %j', ([gold, wrong]) => {
    expect(answersOf('specific-wrong', [asked('What?', gold)])[0]).toBe(wrong)
  })

  test('a borrowed gold is for a like question, and shares no word with the true one', () => {
    const cases = [
      asked('Where is the shop?', 'North Porto'),
      asked('Who runs it?', 'Ana'),
      asked('Where is the studio?', 'Porto'),
      asked('Where is the farm?', 'Braga'),
    ]
    expect(answersOf('specific-wrong', cases)[0]).toBe('Braga')
  })

  test('a right answer is reworded, and a vague one names no fact', () => {
    const cases = [asked('When did Ana move?', '7 May 2023')]
    expect(answersOf('right', cases)[0]).toMatch(/: May 7, 2023$/)
    expect(answersOf('vague', cases)[0]).toMatch(/Ana move.*a while back/)
  })

  test.for([
    ['Oars, sails, and rope.', 'Oars'],
    ['Ana and Rui', 'Ana'],
    ['Porto, Portugal', undefined],
    ['Between May and June', undefined],
    ['Yes, and gladly', undefined],
  ])('the list %j is cut to %j', ([gold, partial]) => {
    expect(answersOf('partial', [asked('What?', gold)])[0]).toBe(partial)
  })

  test("a hedge and a negation have the gold's own words", () => {
    const cases = [asked('When?', '2022.')]
    expect(answersOf('hedge', cases)[0]).toMatch(/^Either 2019 or 2022\. /)
    expect(answersOf('negation', cases)).toEqual(['It is not 2022.'])
  })

  test('abstaining is right where the history does not tell', () => {
    const cases = [asked('Who?', null, { unanswerable: true }), asked('Who else?', 'Ana')]
    expect(deriveProbes(cases).slice(0, 3)).toMatchObject([
      { id: 'right:Who?', answer: expect.stringContaining('not mentioned') },
      { id: 'specific-wrong:Who?', answer: 'Ana' },
      { id: 'right:Who else?' },
    ])
  })

  test('doubtful golds and tasks without an answer are not probed', () => {
    const cases = [{ doubt: 'Wrong year' }, { task: 'search' }, { gold: null }]
    expect(deriveProbes(cases.map((more) => asked('When?', '2022', more)))).toEqual([])
  })
})

describe('a probe file', () => {
  const cases = [asked('When did Ana move?', '2022', { category: 'temporal' })]
  const subject = { benchmark: {}, cases, model: { category: 'other' } }
  const read = (name, content) => readProbes(fileWith(name, content), subject, {})

  test("is judged by the data set's question where it is one", async () => {
    const { probes, foreign } = await read('probes.json', [
      { question: 'when did Ana move', gold: 2022, prediction: 2021, kind: 'Specific wrong' },
      { question: 'When did Ana move?', gold: '2019', prediction: '2019', kind: 'right' },
    ])
    expect(foreign).toBe(1)
    expect(probes).toMatchObject([
      { kind: 'specific-wrong', answer: '2021', question: { category: 'temporal' } },
      { kind: 'right', question: { category: 'other', gold: '2019' } },
    ])
  })

  test('may be a spreadsheet with true and false', async () => {
    const csv = 'Question;Gold;Answer;Correct\r\nWho?;Ana;Ana;TRUE\r\nWho?;Ana;Rui;no\r\n'
    expect((await read('probes.csv', csv)).probes.map(({ kind }) => kind)).toEqual([
      'right',
      'wrong',
    ])
  })

  test.for([
    [{ question: 'Who?', gold: 'Ana', answer: 'Ana', kind: 'rihgt' }, /row 1: kind.*"right"/],
    [{ question: 'Who?', gold: 'Ana', answer: 'Ana' }, /no field named kind or correct/],
    [
      { question: 'Who?', gold: '', answer: 'Ana', kind: 'right' },
      /row 1 .* needs its own "question" and "gold"/,
    ],
  ])('is refused for %j', async ([row, message]) => {
    await expect(read('probes.json', [row])).rejects.toThrow(message)
  })
})

test('a probe without a verdict is in no rate', () => {
  const outcomes = [
    ['right', true],
    ['right', false],
    ['right', null],
    ['vague', true],
    ['specific-wrong', false],
    ['specific-wrong', null],
  ].map(([kind, accepted]) => ({ kind, accepted }))
  expect(tally(outcomes)).toMatchObject({
    counts: { probes: 6, judged: 4, errors: 2 },
    falseRejects: { count: 1, n: 2 },
    falseAccepts: { count: 1, n: 2 },
    falseAcceptsByKind: { vague: { value: 1 }, 'specific-wrong': { value: 0, n: 1 } },
    kappa: 0,
  })
})
