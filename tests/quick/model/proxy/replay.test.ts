import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import OpenAI from 'openai'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createMask } from '../../../../src/model/proxy/outline.ts'
import { chat, KEY, post, setUp, textOf } from './support.ts'

const messages = [{ role: 'user', content: 'Hello' }]
const REQUESTS = [
  ['/chat/completions', { messages }],
  ['/responses', { input: 'Hello' }],
  ['/v1/messages', { messages, max_tokens: 50 }],
].flatMap(([path, body]) =>
  [{}, { stream: true }, { tools: [{}] }, { stream: true, tools: [{}] }].map((more) => [
    path,
    { ...body, ...more },
  ]),
)

test('each protocol is counted, and replayed as it came, whole or streamed', async () => {
  const { provider, start } = await setUp()
  const askAll = () => Promise.all(REQUESTS.map(([path, body]) => textOf(post(path, body))))
  const first = start()
  const replies = await askAll()
  expect((await first.close()).costUsd).toBeCloseTo(provider.usd)
  // The gateway asked for the counts of a streamed chat, and the caller did not.
  expect(replies[1]).not.toContain('usage')
  expect(replies[1]).toMatch(/data: \[DONE\]\n\n$/)

  const second = start()
  expect(await askAll()).toEqual(replies)
  expect(provider.requests).toHaveLength(12)
  expect(await second.close()).toMatchObject({
    calls: 12,
    cachedCalls: 12,
    costUsd: 0,
    savedUsd: expect.closeTo(0.24),
  })

  const metered = start({ gateway: 'meter' })
  expect(await textOf(chat('Hello'))).not.toBe(await textOf(chat('Hello')))
  expect(await metered.close()).toMatchObject({ cachedCalls: 0, costUsd: 0.04 })
})

test('embeddings are cached by input, in any batch and format, and no key is stored', async () => {
  const { provider, cache, start } = await setUp()
  const embed = async (input, encoding_format) => {
    const client = new OpenAI({ apiKey: KEY })
    const { data } = await client.embeddings.create({ model: 'm', input, encoding_format })
    return data.map(({ embedding }) => Array.from(embedding))
  }
  const run = start()
  const [a, b] = await embed(['a', 'b'], 'float')
  const [b2, c, a2] = await embed(['b', 'c', 'a'])
  expect([a2, b2, await embed('c')]).toEqual([a, b, [c]])
  expect(provider.requests.map(({ body }) => body.input)).toEqual([['a', 'b'], ['c']])
  provider.say = () => `Your key is ${KEY}.`
  await chat('Hello')
  expect((await run.close()).costUsd).toBeCloseTo(provider.usd)
  const files = readdirSync(cache, { recursive: true }).filter((name) => name.endsWith('.json'))
  const stored = files.map((name) => readFileSync(join(cache, name), 'utf8')).join()
  expect(stored).toContain('Your key is [redacted]')
  expect(stored).not.toContain(KEY)
})

test('ids and patterns do not count, a reply gets the new ids, and a miss is explained', async () => {
  const { provider, start } = await setUp()
  provider.say = ({ messages }) => `Update ${/memory (\S+)/.exec(messages[0].content)[1]}.`
  async function ask(scope, id, nonce, rule = 'Be brief.') {
    const content = `Extract facts.\nUser mt-${scope}-3 has memory ${id} at tick ${nonce}\n${rule}`
    const stream = new OpenAI({ apiKey: KEY }).chat.completions.stream({
      model: 'm',
      messages: [{ role: 'user', content }],
    })
    return stream.finalContent()
  }
  const options = { gatewayIgnore: 'tick \\d+' }
  const first = start(options)
  await ask('0123456789ab', crypto.randomUUID(), 1)
  await first.close()

  const second = start(options)
  const id = crypto.randomUUID()
  expect(await ask('ba9876543210', id, 22)).toBe(`Update ${id}.`)
  expect(provider.requests).toHaveLength(1)
  await ask('ba9876543210', id, 22, 'Be thorough.')
  await second.close()
  expect(second.entries.at(-1)).toEqual({
    kind: 'miss',
    field: 'messages[0].content',
    line: 3,
    earlier: 'Be brief.',
    now: 'Be thorough.',
  })
})

test('a caller that asks again after broken JSON gets a new reply', async () => {
  const { provider, start } = await setUp()
  const replies = ['{"cut', '{"whole":1}']
  provider.say = () => replies.shift()
  const ask = () => textOf(chat('Hello', { response_format: { type: 'json_object' } }))
  start()
  expect([await ask(), await ask(), await ask()]).toEqual(
    ['cut', 'whole', 'whole'].map((word) => expect.stringContaining(word)),
  )
  expect(provider.requests).toHaveLength(2)
})

test("today's date does not count in any usual form, and other dates do", () => {
  vi.useFakeTimers({ now: new Date('2027-03-05T12:00:00') })
  onTestFinished(() => void vi.useRealTimers())
  const mask = createMask([])
  const today = [
    '2027-03-05',
    '2027-03-05T12:00:01.123+00:00',
    '2027/03/05 12:00',
    '3/5/2027',
    '05.03.2027',
    'Friday, March 5th, 2027',
    'Mar 05, 2027',
    '5 March 2027',
  ]
  expect(today.map((date) => mask.apply(`On ${date}.`).text)).toEqual(
    today.map(() => 'On <today>.'),
  )
  const others = '2027-03-04, 2026-03-05, 15 March 2027, March 15, 2027, 12027-03-05'
  expect(mask.apply(others).text).toBe(others)
  mask.adopt(['2027-03-04'])
  expect(mask.apply('2027-03-04').text).toBe('<today>')
})
