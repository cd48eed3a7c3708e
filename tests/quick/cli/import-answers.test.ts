import { describe, expect, test } from 'vitest'
import { readAnswers } from '../../../cli/import/answers.ts'
import { fileWith } from '../../support/bench-parts.ts'

const NUMBERED = ['1', '2', '3', '4', '5', '7', 'q1'].map((id) => ({
  id,
  scenario: { id: 'chat' },
  question: { id, text: `Question ${id}?`, gold: 'gold' },
}))

async function read(name, content, fields = {}) {
  const { answers } = await readAnswers([fileWith(name, content)], {}, NUMBERED, fields)
  return [...answers].map(([id, row]) => ({ id, ...row }))
}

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
    expect(rows.map(({ id, answer }) => [id, answer])).toEqual([
      ['1', ''],
      ['4', '0'],
      ['5', 'false'],
    ])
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
    [[{ id: 1, answer: 'x' }, { answer: 'y' }], 'row 2 has neither an id nor a question'],
    [[{ id: 1, answer: { text: 'x' } }], 'It has: id, answer.text. Name the field'],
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
    question: { id, text, gold: 'gold' },
  }))
  function match(...given) {
    const rows = given.map((row) => ({ answer: 'x', ...row }))
    return readAnswers([fileWith('a.json', rows)], {}, cases, {})
  }

  test('takes any id that only one case has, and reports the unknown ones', async () => {
    const { answers, unknown } = await match(
      { id: 'ana/q0' },
      { id: 'q1' },
      { id: 'rui' },
      { id: 'eva' },
    )
    expect([[...answers.keys()], unknown]).toEqual([['ana/q0', 'ana/q1', 'rui/q0'], ['eva']])
  })

  test('refuses an ambiguous id', async () => {
    await expect(match({ id: 'q0' })).rejects.toThrow(
      'fits several questions. Give the row its id in full, as in ana/q0',
    )
  })

  test('takes a repeated row, but not a second answer', async () => {
    expect((await match({ id: 'q1' }, { id: 'ana/q1' })).answers.size).toBe(1)
    await expect(match({ id: 'q1' }, { id: 'q1', answer: 'y' })).rejects.toThrow(
      /another answer than .*row 1/,
    )
  })

  test("goes by the question where a row's id is that of another", async () => {
    const longer = await match({ id: 'rui', question: 'When was the race? Give a date.' })
    expect([...longer.answers.keys()]).toEqual(['rui/q0'])
    const renumbered = await match({ id: 'q1', question: 'Where did Ana move?' })
    expect([...renumbered.answers.keys()]).toEqual(['ana/q0'])
  })
})
