import { describe, expect, test } from 'vitest'
import { readAnswers } from '../../../cli/import/answers.ts'
import { matchAnswers } from '../../../cli/import/match.ts'
import { fileWith } from '../../support/bench-parts.ts'

const read = (name, content, fields = {}) => readAnswers(fileWith(name, content), {}, fields)

describe('reading answers', () => {
  test.for([
    ['a.jsonl', '{"id": 7, "answer": "Évora, 2022"}\n\n'],
    ['a.json', '[{"question_id": "7", "hypothesis": "Évora, 2022", "answer": "gold"}]'],
    ['a.txt', Buffer.from('\ufeff{"ID": " 7", "Model_Answer": "Évora, 2022"}\r\n', 'utf16le')],
    ['a.csv', 'id,answer\n7,"Évora, 2022"\n'],
    ['a.csv', '\ufeffQuestion ID;Answer;\r\n7; Évora, 2022 ;\r\n;;\r\n'],
    ['a', 'id\tprediction\n7\tÉvora, 2022'],
  ])('from %s %#', async ([name, content]) => {
    expect(await read(name, content)).toMatchObject([{ id: '7', answer: 'Évora, 2022' }])
  })

  test('a row without its answer does not get the gold beside it', async () => {
    const rows = await read('a.json', [
      { id: 1, response: '', answer: 'gold' },
      { id: 2, response: null, answer: 'gold' },
      { id: 3, answer: 'gold' },
      { id: 4, response: 0 },
      { id: 5, response: false },
    ])
    expect(rows.map((row) => row.answer)).toEqual(['', undefined, undefined, '0', 'false'])
  })

  test('other fields can be named, and the error says so', async () => {
    const rows = [{ key: 'q1', output: 'Porto' }]
    await expect(read('a.json', rows)).rejects.toThrow(/It has: key, output\. .*--id-field/)
    const named = await read('a.json', rows, { idField: 'key', answerField: 'output' })
    expect(named).toMatchObject([{ id: 'q1', answer: 'Porto' }])
  })

  test('memories are texts or objects, and in CSV their JSON', async () => {
    const memories = [
      'plain',
      { memory: 'dated', created_at: '2023-05-07', score: 0.5 },
      { text: 'cited', created_at: 'Unknown Time', score: null, turnIds: ['D1:1'] },
    ]
    const cell = JSON.stringify(memories).replaceAll('"', '""')
    const [cited, none] = await read('a.csv', `id,answer,memories\n1,x,"${cell}"\n2,x,\n`)
    expect(cited.memories).toEqual([
      { text: 'plain' },
      { text: 'dated', time: '2023-05-07T00:00:00.000Z', score: 0.5 },
      { text: 'cited', turnIds: ['D1:1'] },
    ])
    expect(none.memories).toBeUndefined()
  })

  test.for([
    [[{ id: 1, answer: 'x' }, { answer: 'y' }], 'row 2: id is missing'],
    [[{ id: 1, answer: { text: 'x' } }], 'row 1: answer: expected text or a number'],
    [[{ id: 1, answer: 'x', memories: [{ body: 'y' }] }], 'expected text, memory or content'],
  ])('refuses %j', async ([rows, message]) => {
    await expect(read('a.json', rows)).rejects.toThrow(message)
  })
})

describe('matching answers', () => {
  const cases = [
    ['ana', 'q0', 'Where did Ana move?'],
    ['ana', 'q1', 'Who runs the bakery?'],
    ['rui', 'q0', 'When was the race?'],
  ].map(([scenario, id, text]) => ({
    id: `${scenario}/${id}`,
    scenario: { id: scenario },
    question: { id, text },
  }))
  const match = (...rows) =>
    matchAnswers(
      rows.map((row, index) => ({ place: `row ${index + 1}`, answer: 'x', ...row })),
      cases,
    )

  test('takes any id that only one case has, and reports the unknown ones', () => {
    const { answers, unknown } = match({ id: 'ana/q0' }, { id: 'q1' }, { id: 'rui' }, { id: 'eva' })
    expect([[...answers.keys()], unknown]).toEqual([['ana/q0', 'ana/q1', 'rui/q0'], ['eva']])
  })

  test('refuses an ambiguous id', () => {
    expect(() => match({ id: 'q0' })).toThrow(
      'fits several questions. Write it in full, as in ana/q0',
    )
  })

  test('takes a repeated row, but not a second answer', () => {
    expect(match({ id: 'q1' }, { id: 'ana/q1' }).answers.size).toBe(1)
    expect(() => match({ id: 'q1' }, { id: 'q1', answer: 'y' })).toThrow(
      'another answer than row 1',
    )
  })

  test('refuses an id that is for another question', () => {
    expect(match({ id: 'rui', question: 'When was the race? Give a date.' }).answers.size).toBe(1)
    expect(() => match({ id: 'q1', question: 'Where did Ana move?' })).toThrow(
      'how the ids are numbered',
    )
  })
})
