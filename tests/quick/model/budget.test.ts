import { expect, test } from 'vitest'
import { createStop } from '../../../src/calls/stop.ts'
import { addUsage } from '../../../src/contract/spend.ts'
import { createBudget } from '../../../src/model/budget.ts'
import { createMeter } from '../../../src/model/meter.ts'
import { isLocal, tariffOf } from '../../../src/model/prices.ts'
import { connect, reply, tokens } from '../../support/model-client.ts'
import { startModel } from '../../support/model-server.ts'

const LOCAL = 'http://localhost:11434/v1'
const REMOTE = 'https://models.example/v1'
// A dollar per thousand output tokens.
const prices = { m: { input: 0, output: 1000 } }
const usage = { inputTokens: 1000, outputTokens: 1000 }

test.each([
  ['gpt-6-luna', 'https://api.openai.com/v1', true],
  ['anthropic/claude-sonnet-4.5', 'https://openrouter.ai/api/v1', true],
  ['models/gemini-2.5-pro', REMOTE, true],
  ['deepseek-r1', REMOTE, true],
  ['unheard-of', REMOTE, false],
  ['claude-sonnet-4-5', LOCAL, true],
  ['openai/gpt-4o', LOCAL, true],
  ['text-embedding-3-small', LOCAL, true],
  ['deepseek-r1:8b', LOCAL, false],
  ['gpt-oss-120b', 'http://192.168.1.9:8000/v1', false],
  ['constructor', LOCAL, false],
])('%s at %s has a list price: %s', (model, baseUrl, isPriced) => {
  expect(tariffOf({ model, baseUrl }, {})?.(usage) > 0).toBe(isPriced)
})

test('private addresses and names are local', () => {
  const local = [
    '127.0.0.1',
    '[::1]',
    '10.1.2.3',
    '172.31.0.1',
    '[fd00::1]',
    'gpu',
    'host.docker.internal',
  ]
  const remote = ['172.32.0.1', '[2001:db8::1]', 'localhost.example', '10.example']
  expect([...local, ...remote].filter((host) => isLocal(`http://${host}/v1`))).toEqual(local)
})

test("the server's cost wins over the user's price, and that over the library's", async () => {
  const server = await startModel({ answer: () => reply('Yes', tokens(0, 100)) })
  const { ask, exchanges } = connect(server, {
    prices: { 'gpt-4o': prices.m },
    endpoint: { model: 'gpt-4o' },
  })
  await ask('One')
  server.answer = () => reply('Yes', tokens(0, 100, { cost: 0.5 }))
  await ask('Two')
  expect(exchanges.map(({ costUsd }) => costUsd)).toEqual([0.1, 0.5])
})

test.each([
  ['a timeout', () => {}, 1.024],
  ['a dropped connection', ({ response }) => void response.destroy(), 1.024],
  ["a gateway's timeout", () => ({ status: 504 }), 1.024],
  ['a reply that failed midway', () => reply('In', { finish: 'error', ...tokens(9, 500) }), 0.5],
  ['an error with usage', () => ({ status: 500, body: { error: 'No', ...tokens(9, 300) } }), 0.3],
  ['reasoning in the total', () => reply('Yes', tokens(9, 100, { total_tokens: 309 })), 0.3],
  [
    'reasoning beside the completion',
    () => reply('Yes', tokens(9, 8, { completion_tokens_details: { reasoning_tokens: 92 } })),
    0.1,
  ],
  [
    'reasoning within it',
    () => reply('Yes', tokens(9, 100, { completion_tokens_details: { reasoning_tokens: 92 } })),
    0.1,
  ],
  ['a reply with no usage', () => reply('word'.repeat(700), { usage: null }), 0.7],
  ['a refusal', () => ({ status: 400 }), 0],
])('the budget counts %s', async (name, answer, usd) => {
  const timeoutMs = name === 'a timeout' ? 200 : 60_000
  const { ask, context } = connect(await startModel({ answer }), { prices, retries: 0, timeoutMs })
  await Promise.allSettled([ask()])
  expect(context.budget.spentUsd).toBeCloseTo(usd)
})

test('a local proxy that bills is held to the budget from its first call', async () => {
  const server = await startModel({ answer: () => reply('Yes', tokens(9, 5, { cost: 0.01 })) })
  const { ask } = connect(server, { budget: 0.035 })
  await Promise.allSettled(Array.from({ length: 30 }, (_, number) => ask(`Question ${number}`)))
  expect(server.calls.length).toBeLessThanOrEqual(4)
})

test('a free local model needs no budget', async () => {
  const { ask } = connect(await startModel({ answer: () => 'Yes' }), {
    budget: 0,
    endpoint: { model: 'deepseek-r1:8b' },
  })
  expect(await Promise.all([ask('One'), ask('Two')])).toEqual(['Yes', 'Yes'])
})

test('a remote model with no price counts at the cautious rate, and its cost stays unknown', async () => {
  const stop = createStop()
  const budget = createBudget({ budget: 0.03, prices }, stop)
  const meter = createMeter({ model: 'unheard-of', baseUrl: REMOTE }, prices, budget)
  const pay = () => meter.pay({ inputTokens: 2 }, async () => ({ text: 'Yes', usage }))
  await pay()
  expect([budget.spentUsd, meter.costOf({ usage })]).toEqual([0.03, null])
  await expect(pay()).rejects.toThrow(
    `MEMTRIAL_PRICES='{"m":{"input":0,"output":1000},"unheard-of":{"input":5,"output":25}}'`,
  )
})

test('a cached call and an unpriced one have no known cost', () => {
  const sum = (...costs) => costs.map((costUsd) => ({ costUsd })).reduce(addUsage)
  expect(sum(0, null, 0)).toMatchObject({ costUsd: null, partial: true })
  expect(sum(0, null, 2)).toMatchObject({ costUsd: 2, partial: true })
  expect(sum(0, 0)).toMatchObject({ costUsd: 0, partial: undefined })
})

test("a budget on another thread shares this one's spend, and waits for its calls near the limit", async () => {
  const stop = createStop()
  const here = createBudget({ budget: 1, prices }, createStop())
  const there = createBudget({ budget: 1, prices }, stop, { addSpentUsd() {}, tally: here.tally })
  const quote = () => ({ likelyUsd: 0.3, mostUsd: 0.8 })
  const settle = await here.reserve(quote)
  const waiting = there.reserve(quote)
  settle(0.8)
  await expect(waiting).rejects.toThrow('MEMTRIAL_BUDGET')
  expect(there.spentUsd).toBe(0.8)
})
