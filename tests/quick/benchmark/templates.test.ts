import { describe, expect, test } from 'vitest'
import { loadBuiltInBenchmark } from '../../../src/benchmark/load.ts'
import { answerRequest } from '../../../src/benchmark/prompts.ts'
import {
  applyTemplates,
  formatPrompt,
  promptsOf,
  readTemplates,
} from '../../../src/benchmark/templates.ts'
import { builtInBenchmarkNames } from '../../../src/support/package.ts'
import { folderWith, scriptedJudge } from '../../support/bench-parts.ts'

async function protocolNamed(name) {
  const benchmark = await loadBuiltInBenchmark(name)
  return benchmark.protocol({ judge: 'builtin', options: benchmark.options?.parse({}) })
}

const QUESTION = { text: 'Who?', gold: 'Ana', data: {} }

test.each(builtInBenchmarkNames())(
  "%s's printed prompts change nothing, and can be edited",
  async (name) => {
    const protocol = await protocolNamed(name)
    const printed = Object.entries(promptsOf(protocol)).map((entry) => formatPrompt(...entry))
    const same = applyTemplates(protocol, { answer: printed.join(''), judge: printed.join('') })
    expect(same.changed).toEqual({})

    const edited = printed.map((text) => `${text}Mine.\n`).join('')
    const own = applyTemplates(protocol, { answer: edited, judge: edited }).protocol
    for (const { template } of Object.values(promptsOf(own))) expect(template).toMatch(/\nMine\.$/)
  },
)

test('a file from a Windows editor gives the same prompt', () => {
  const text = '=== answer ===\n{context}\n{question}\n'
  const saved = Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')
  const root = folderWith({ 'mine.txt': saved })
  expect(readTemplates({ root, answerTemplate: 'mine.txt' }).answer).toBe(text)
})

test.each([
  ['{context}|{question} {{x}} {"a": 1}\n', [['user', '$& {question}|Who? {x} {"a": 1}']]],
  [
    '=== answer system ===\n{context}\n=== answer ===\n{question}',
    [
      ['system', '$& {question}'],
      ['user', 'Who?'],
    ],
  ],
  ['=== answer system ===\n{context}|{question}', [['system', '$& {question}|Who?']]],
])('the answer template %j is sent as written', async (answer, expected) => {
  const { protocol } = applyTemplates(await protocolNamed('locomo'), { answer })
  const { messages } = answerRequest(protocol, QUESTION, '$& {question}')
  expect(messages.map(({ role, content }) => [role, content])).toEqual(expected)
})

describe('a judge template without headings', () => {
  test('is what the judge gets, but for a prompt with other placeholders', async () => {
    const template = '{question}|{gold_answer}|{generated_answer}'
    const { protocol } = applyTemplates(await protocolNamed('locomo'), { judge: template })
    const judge = scriptedJudge({ label: 'WRONG' })
    await protocol.grade({ question: QUESTION, answer: 'Rui', judge })
    await protocol.grade({ question: { ...QUESTION, unanswerable: true }, answer: 'Rui', judge })
    expect(judge.requests.map(({ messages }) => messages[0].content)).toEqual([
      'Who?|Ana|Rui',
      expect.stringContaining('false premise'),
    ])
  })

  test("replaces all five of LongMemEval's", async () => {
    const judge = '{question}|{gold}|{answer}'
    const { protocol } = applyTemplates(await protocolNamed('longmemeval'), { judge })
    expect(Object.values(protocol.judges).map(({ template }) => template)).toEqual(
      Array(5).fill(judge),
    )
  })
})

test.each([
  [
    'locomo',
    { answer: '{memories} {question}' },
    'no placeholder {memories}; it has {context}, {question}',
  ],
  ['locomo', { answer: '{context} {question} {gold_answer}' }, 'no placeholder {gold_answer}'],
  ['locomo', { answer: '{{context}} {question}' }, 'lacks {context}, in single braces'],
  ['locomo', { answer: '' }, 'lacks {context}, {question}'],
  ['personamem', { answer: '{context} {question}' }, 'lacks {choices}'],
  ['locomo', { judge: '{question} {gold_answer}' }, /JUDGE_TEMPLATE.*lacks {generated_answer}/],
  ['locomo', { judge: '=== glod ===\n' }, /no prompt "glod".*gold/],
  ['locomo', { judge: '=== answer ===\n{context}' }, 'no "=== gold ===" heading'],
  ['locomo', { answer: 'Hello\n=== answer ===\n' }, 'before its first heading'],
  ['locomo', { answer: '=== answer ===\na\n=== answer ===\nb' }, 'twice'],
  ['halumem', { judge: '{question} {reference_answer} {key_memory_points} {response}' }, 'in JSON'],
])('%s refuses %j', async (name, templates, message) => {
  const protocol = await protocolNamed(name)
  expect(() => applyTemplates(protocol, templates)).toThrow(message)
})
