import { mkdtempSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, inject, test, vi } from 'vitest'
import { judgeOf } from '../../../src/benchmark/prompts.ts'
import { resolveSettings } from '../../../src/config/settings.ts'
import { createGateway } from '../../../src/model/gateway.ts'
import { createModel } from '../../../src/model/model.ts'
import { labelPrompt } from '../../../src/scoring/verdicts.ts'
import { completion, startModel, verdict } from '../../support/model-server.ts'
import { sendJson, serve } from '../../support/server.ts'

const silent = { info() {}, once() {}, debug() {} }

/** A client for a server that gives `replies` in turn, and then the last one for good. */
async function setUp(replies, { options = {}, endpoint = {} } = {}) {
  const server = await startModel({
    answer(call) {
      const reply = replies[Math.min(server.calls.length, replies.length) - 1]
      return typeof reply === 'function' ? reply(call) : reply
    },
  })
  const root = mkdtempSync(join(inject('sandbox'), 'model-'))
  const settings = resolveSettings({ root, options: { cache: '.', ...options }, env: {} })
  const context = createGateway(settings, silent)
  const connect = (more) =>
    createModel(
      { role: 'answer', model: 'm', baseUrl: server.url, params: {}, ...endpoint, ...more },
      context,
    )
  const model = connect()
  const ask = (content = 'Hello', client = model) =>
    client.ask({ messages: [{ role: 'user', content }], read: (reply) => reply })
  return { server, context, root, model, connect, ask }
}

const failure = (status, error, headers) => ({ status, body: { error }, headers })
const ended = (text, reason) => ({ status: 200, body: completion(text, 'm', '', reason) })

test('there is one retry layer', async () => {
  const { ask, server } = await setUp([failure(500, {}, { 'retry-after-ms': '1' })], {
    options: { retries: 2 },
  })
  await expect(ask()).rejects.toThrow('500')
  expect(server.calls).toHaveLength(3)
})

test('Retry-After is waited for', async () => {
  const times = []
  const timed = (reply) => () => times.push(performance.now()) && reply
  const { ask } = await setUp([timed(failure(503, {}, { 'retry-after': '1' })), timed('Yes')])
  expect(await ask()).toBe('Yes')
  expect(times[1] - times[0]).toBeGreaterThan(950)
})

test.each([
  ['a web page', ({ response }) => void response.end('<html>')],
  ['an error inside a 200', { status: 200, body: { error: { code: 502 } } }],
  ['a reply that failed midway', ended('In Par', 'error')],
  ['no choices', { status: 200, body: { choices: [] } }],
  ['a body that never ends', ({ response }) => void response.writeHead(200).write('{')],
  ['an empty reply', ''],
])('%s is tried again', async (_, bad) => {
  const { ask } = await setUp([bad, 'Yes'], { options: { timeoutMs: 2000 } })
  expect(await ask()).toBe('Yes')
})

test.each([
  [failure(401, { message: 'Bad key' }), /Check the key/, true],
  [failure(429, { code: 'insufficient_quota' }), /Add credit/, true],
  [failure(404, {}), /usually ends in \/v1/, true],
  [failure(500, { type: 'exceed_context_size_error' }), /prompt is too long/, false],
  [{ status: 400, body: { message: 'maximum context length is 4' } }, /prompt is too long/, false],
  [failure(400, { code: 'content_filter', message: 'Filtered' }), /Filtered/, false],
])('%j is not retried', async (reply, message, stopsRun) => {
  const { ask, server, context } = await setUp([reply])
  await expect(ask()).rejects.toThrow(message)
  expect(server.calls).toHaveLength(1)
  expect(context.stop.signal.aborted).toBe(stopsRun)
})

test('fields that a reasoning model refuses are dropped once, and stay dropped', async () => {
  const strict = ({ body }) => {
    const param = ['max_tokens', 'temperature'].find((name) => name in body)
    return param ? failure(400, { param, message: 'Unsupported' }) : '<think>Hm.</think> Yes'
  }
  const { ask, server } = await setUp([strict])
  expect([await ask('One'), await ask('Two')]).toEqual(['Yes', 'Yes'])
  expect(server.calls).toHaveLength(4)
  expect(server.calls[3].body.max_completion_tokens).toBeGreaterThan(4000)
})

test('a judge falls back from a JSON schema to JSON mode to plain text', async () => {
  const plain = ({ body }) =>
    body.response_format ? failure(400, { message: 'No response_format' }) : verdict(true)
  const { model, server } = await setUp([plain])
  expect(await judgeOf(model.ask).verdict(labelPrompt('Judge'), {})).toMatchObject({
    correct: true,
  })
  const formats = server.calls.map(({ body }) => body.response_format?.type)
  expect(formats).toEqual(['json_schema', 'json_object', undefined])
})

test('a cut answer is used; a cut verdict and unfinished thinking are not', async () => {
  expect(await (await setUp([ended('In Par', 'length')])).ask()).toBe('In Par')
  const thinker = await setUp([ended('<think>Let me', 'length')])
  await expect(thinker.ask()).rejects.toThrow('ran out of tokens')
  const judge = await setUp([ended(verdict(true), 'length')], { endpoint: { role: 'judge' } })
  await expect(judgeOf(judge.model.ask).verdict(labelPrompt('Judge'), {})).rejects.toThrow(
    'MEMTRIAL_JUDGE_PARAMS',
  )
})

test('the cache goes by the whole request, and holds no key', async () => {
  const options = { answerApiKey: 'sk-not-a-real-key' }
  const { ask, connect, server, root } = await setUp(['It is sk-not-a-real-key'], { options })
  await Promise.all([ask(), ask()])
  await ask('Hello', connect())
  expect(server.calls).toHaveLength(1)
  for (const change of [{ model: 'n' }, { params: { seed: 1 } }, { baseUrl: `${server.url}/x` }]) {
    await ask('Hello', connect(change))
  }
  expect(server.calls).toHaveLength(4)
  const files = readdirSync(root, { recursive: true }).filter((path) => path.endsWith('.json'))
  const texts = files.map((path) => JSON.parse(readFileSync(join(root, path), 'utf8')).text)
  expect(texts).toEqual(Array(4).fill('It is [redacted]'))
})

test('concurrency halves on a 429, and recovers', async () => {
  const inFlight = []
  const limited = async () => {
    const position = inFlight.push(server.inFlight)
    await vi.waitUntil(() => server.calls.length >= 8, 10_000)
    // Long enough for a slow machine to fill every slot.
    await sleep(position > 60 && !inFlight.includes(8, 40) ? 500 : 30)
    return position <= 8 ? failure(429, {}, { 'retry-after-ms': '1' }) : 'Yes'
  }
  const { ask, server } = await setUp([limited], { options: { concurrency: 8 } })
  await Promise.all(Array.from({ length: 150 }, (_, index) => ask(`Question ${index}`)))
  expect(Math.max(...inFlight.slice(8, 13))).toBeLessThanOrEqual(4)
  expect(Math.max(...inFlight.slice(40))).toBe(8)
})

test('an Azure deployment URL keeps its version and gets its key header', async () => {
  const seen = []
  const { url } = await serve((request, response) => {
    seen.push(request.url, request.headers['api-key'])
    sendJson(response, 200, completion('Yes'))
  })
  const baseUrl = `${url}/openai/deployments/d/chat/completions?api-version=1`
  await (await setUp([], { endpoint: { baseUrl, apiKey: 'k' } })).ask()
  expect(seen).toEqual(['/openai/deployments/d/chat/completions?api-version=1', 'k'])
})

test('HTTP_PROXY applies', async ({ onTestFinished }) => {
  const proxy = await serve((request, response) => sendJson(response, 200, completion(request.url)))
  vi.stubEnv('HTTP_PROXY', proxy.url)
  onTestFinished(() => vi.unstubAllEnvs())
  const { ask, server } = await setUp(['Direct'])
  expect(await ask()).toBe(`${server.url}/chat/completions`)
})

test('long replies pass the budget by one call at most', async () => {
  const usage = { prompt_tokens: 0, completion_tokens: 4000 }
  const { ask, context } = await setUp([{ status: 200, body: { ...completion('Yes'), usage } }], {
    options: { budget: 0.15, prices: { m: { input: 0, output: 10 } } },
  })
  await Promise.allSettled(Array.from({ length: 30 }, (_, index) => ask(`Question ${index}`)))
  expect(context.stop.reason).toContain('MEMTRIAL_BUDGET')
  expect(context.budget.spentUsd).toBeLessThan(0.15 + 0.04)
})
