import { expect, test } from 'vitest'
import { resolveEndpoints } from '../../../src/config/endpoints.ts'
import { resolveSettings } from '../../../src/config/settings.ts'
import { withoutReasoning } from '../../../src/model/reading.ts'
import { connect, newCache, reply, tokens } from '../../support/model-client.ts'
import { startModel } from '../../support/model-server.ts'

const refusal = (error, status = 400) => ({ status, body: { error } })
const limitsOf = ({ calls }) =>
  calls.map(({ body }) => body.max_tokens ?? body.max_completion_tokens)

test.each([
  ['<think>Red?</think> Blue', 'Blue'],
  ['Red?</think>Blue', 'Blue'],
  ['<THINKING>Red?</THINKING>\n<thought>Or </think> green</thought>Blue', 'Blue'],
  ['<|channel>thought\nRed?<channel|>Blue', 'Blue'],
  [
    '<|channel|>analysis<|message|>Red?<|end|><|start|>assistant<|channel|>final<|message|>Blue',
    'Blue',
  ],
  ['[THINK]Red?[/THINK]Blue', 'Blue'],
  ['<mm:think>Red?</mm:think>Blue', 'Blue'],
  ['<unused94>thought\nRed?<unused95>Blue', 'Blue'],
  ['<|START_THINKING|>Red?<|END_THINKING|><|START_RESPONSE|>Blue<|END_RESPONSE|>', 'Blue'],
  ['<|begin_of_thought|>Red?<|end_of_thought|><|begin_of_solution|>Blue', 'Blue'],
  ['Blue <thought>Or red?</thought>', 'Blue'],
  ['Blue\n<thinking>Or red', 'Blue'],
  [' <thought>Red, or', ''],
  ['She used a <thinking> tag.', 'She used a <thinking> tag.'],
])('%j is read as %j', (text, answer) => {
  expect(withoutReasoning(text)).toBe(answer)
})

test.each([
  [
    'reported',
    'Based on',
    tokens(9, 1024, { completion_tokens_details: { reasoning_tokens: 1020 } }),
  ],
  ['only in the total', 'Based on', tokens(9, 2, { total_tokens: 1033 })],
  ['not reported', 'Based on', tokens(9, 1024)],
  ['in tags', `<think>${'Hm. '.repeat(900)}</think>Based on`, { usage: null }],
])('a limit used up by reasoning that is %s is raised once, for good', async (_, text, usage) => {
  const answer = ({ body }) =>
    body.max_tokens < 3000 ? reply(text, { finish: 'length', ...usage }) : reply('Blue')
  const server = await startModel({ answer })
  const cache = newCache()
  const { ask } = connect(server, { cache, retries: 0 })
  expect([await ask('One'), await ask('Two')]).toEqual(['Blue', 'Blue'])
  expect(await connect(server, { cache }).ask('Two')).toBe('Blue')
  expect(limitsOf(server)).toEqual([1024, 8192, 8192])
})

test('endless reasoning is an error, whose advice lies above all that was sent', async () => {
  const server = await startModel({ answer: () => reply('', { finish: 'length' }) })
  const { ask } = connect(server, { endpoint: { params: { max_completion_tokens: 9000 } } })
  for (const prompt of ['One', 'Two'])
    await expect(ask(prompt)).rejects.toThrow(`PARAMS='{"max_completion_tokens":144000}'`)
  expect(limitsOf(server)).toEqual([9000, 36_000, 36_000])
})

test('a cut verdict in plain text is an error, and is not cached', async () => {
  const server = await startModel({
    answer: () => reply('Is it a number? Yes. But', { finish: 'length' }),
  })
  const options = { cache: newCache(), endpoint: { role: 'judge' } }
  await expect(connect(server, options).ask()).rejects.toThrow('ran out of tokens')
  server.answer = () => 'No'
  expect(await connect(server, options).ask()).toBe('No')
})

test.each([
  { message: 'input length and max_tokens exceed context limit: 9000 + 1024 > 8192' },
  { message: 'max_tokens is too large: 1024', param: 'max_tokens' },
  { message: 'The prompt plus max_tokens will not fit.' },
])('$message does not change the later calls', async (error) => {
  const server = await startModel({
    answer: ({ prompt }) => (prompt === 'Long' ? refusal(error) : 'Yes'),
  })
  const { ask } = connect(server)
  await expect(ask('Long')).rejects.toThrow(error.message)
  await ask('Short')
  expect(limitsOf(server)).toEqual([1024, 1024])
})

test.each([
  [{}, { reasoning_effort: 'none', max_completion_tokens: 1024 }],
  [
    { answerParams: { reasoning_effort: 'low' } },
    { reasoning_effort: 'low', max_completion_tokens: 8192 },
  ],
  [{ answerParams: { reasoning_effort: null } }, { max_completion_tokens: 8192 }],
  [{ answerModel: 'gpt-4.1' }, { max_tokens: 1024 }],
  [{ answerModel: 'gpt-6-astra' }, { max_tokens: 1024 }],
])('the settings %j send %j', async (options, fields) => {
  const server = await startModel()
  const settings = resolveSettings({ root: '.', options, env: {} })
  const { answer } = resolveEndpoints(settings, { OPENAI_BASE_URL: server.url })
  await connect(server, { endpoint: answer }).ask()
  const { model: _model, messages: _messages, ...sent } = server.calls[0].body
  expect(sent).toEqual({ temperature: 0, ...fields })
})

test.each([
  refusal({ code: 'model_not_found', message: 'The model `m` has been deprecated.' }, 404),
  refusal({ message: 'The model `m` has been decommissioned and is no longer supported.' }),
  refusal({ message: 'Gone' }, 410),
])('a withdrawn model stops the run, and names the setting', async (failure) => {
  const { ask, context } = connect(await startModel({ answer: () => failure }), {
    endpoint: { role: 'judge' },
  })
  await expect(ask()).rejects.toThrow('withdrawn. Set MEMTRIAL_JUDGE_MODEL')
  expect(context.stop.reason).toBeDefined()
})

test('a key is redacted before a long message is shortened', async () => {
  const key = 'sk-0123456789abcdefghijklmnopqrstuvwxyz'
  const server = await startModel({
    answer: () => refusal({ message: `${'x'.repeat(375)} ${key}` }),
  })
  const failure = await connect(server, { answerApiKey: key })
    .ask()
    .catch((error) => error)
  expect(failure.message).toContain('x [redacted]')
})
