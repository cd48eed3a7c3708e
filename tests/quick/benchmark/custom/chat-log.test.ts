import { expect, test } from 'vitest'
import benchmark from '../../../../benches/custom/benchmark.ts'
import { loadPath, scratchFile } from '../../../support/scratch.ts'

const ASKED = 'Is it dry in Oslo?'
const INPUT = { city: 'Oslo' }
const ARGUMENTS = JSON.stringify(INPUT)
const text = (words, type = 'text') => ({ type, text: words })

async function turnsOf(messages) {
  const scenario = { sessions: [{ messages }], questions: [{ question: 'Dry?', gold: 'Yes' }] }
  const dataset = await loadPath(benchmark, scratchFile(JSON.stringify(scenario)))
  return (await dataset.scenarios[0].sessions())[0].turns
}

test.each(
  Object.entries({
    'Chat Completions': [
      { role: 'user', content: [text(ASKED), { type: 'image_url', image_url: { url: 'a.png' } }] },
      {
        role: 'assistant',
        tool_calls: [
          { id: 'c1', type: 'function', function: { name: 'weather', arguments: ARGUMENTS } },
        ],
      },
      { role: 'tool', tool_call_id: 'c1', content: 'Sunny' },
      { role: 'assistant', content: 'Yes.', refusal: null, tool_calls: null },
    ],
    'its older functions': [
      { role: 'user', content: ASKED },
      {
        role: 'assistant',
        content: null,
        function_call: { name: 'weather', arguments: ARGUMENTS },
      },
      { role: 'function', name: 'weather', content: 'Sunny' },
      { role: 'assistant', content: 'Yes.' },
    ],
    Responses: [
      { type: 'message', role: 'user', content: [text(ASKED, 'input_text')] },
      { type: 'function_call', call_id: 'c1', name: 'weather', arguments: ARGUMENTS },
      { type: 'function_call_output', call_id: 'c1', output: 'Sunny' },
      { type: 'message', role: 'assistant', content: [text('Yes.', 'output_text')] },
      { type: 'reasoning', summary: [text('Hm.', 'summary_text')] },
    ],
    Anthropic: [
      { role: 'user', content: ASKED },
      {
        role: 'assistant',
        content: [{ type: 'tool_use', id: 'c1', name: 'weather', input: INPUT }],
      },
      {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: 'c1', content: [text('Sunny')] }],
      },
      { role: 'assistant', content: [{ type: 'thinking', thinking: 'Hm.' }, text('Yes.')] },
    ],
    Gemini: [
      { role: 'user', parts: [{ text: ASKED }] },
      { role: 'model', parts: [{ functionCall: { name: 'weather', args: INPUT } }] },
      { role: 'user', parts: [{ functionResponse: { name: 'weather', response: 'Sunny' } }] },
      { role: 'model', parts: [{ text: 'Hm.', thought: true }, { text: 'Yes.' }] },
    ],
    "Gemini's Python SDK": [
      { role: 'user', parts: [{ text: ASKED, function_call: null }] },
      { role: 'model', parts: [{ text: null, function_call: { name: 'weather', args: INPUT } }] },
      { role: 'user', parts: [{ function_response: { name: 'weather', response: 'Sunny' } }] },
      { role: 'model', parts: [{ text: 'Yes.' }] },
    ],
    Bedrock: [
      { role: 'user', content: [{ text: ASKED }] },
      {
        role: 'assistant',
        content: [{ toolUse: { toolUseId: 'c1', name: 'weather', input: INPUT } }],
      },
      {
        role: 'user',
        content: [{ toolResult: { toolUseId: 'c1', content: [{ text: 'Sunny' }] } }],
      },
      { role: 'assistant', content: [{ text: 'Yes.' }] },
    ],
    LangChain: [
      { type: 'human', content: ASKED },
      { type: 'ai', content: '', tool_calls: [{ id: 'c1', name: 'weather', args: INPUT }] },
      { type: 'tool', tool_call_id: 'c1', content: 'Sunny' },
      { type: 'ai', content: 'Yes.' },
    ],
    'Responses with built-in tools': [
      { role: 'user', content: ASKED },
      { type: 'custom_tool_call', call_id: 'c1', name: 'weather', input: ARGUMENTS },
      { type: 'custom_tool_call_output', call_id: 'c1', output: 'Sunny' },
      { role: 'assistant', content: null, refusal: 'Yes.' },
      { type: 'web_search_call', id: 'w1', status: 'completed' },
    ],
    "the AI SDK's UI": [
      { role: 'user', parts: [text(ASKED)] },
      { role: 'assistant', parts: [{ type: 'step-start' }] },
      {
        role: 'assistant',
        parts: [
          {
            type: 'tool-weather',
            toolCallId: 'c1',
            state: 'output-available',
            input: INPUT,
            output: 'Sunny',
          },
        ],
      },
      { role: 'assistant', parts: [text('Yes.')] },
    ],
    'the AI SDK': [
      { role: 'user', content: ASKED },
      {
        role: 'assistant',
        content: [{ type: 'tool-call', toolCallId: 'c1', toolName: 'weather', input: INPUT }],
      },
      { role: 'tool', content: [{ type: 'tool-result', toolCallId: 'c1', output: 'Sunny' }] },
      { role: 'assistant', content: [text('Hm.', 'reasoning'), text('Yes.')] },
    ],
  }),
)('a log of %s keeps what was said and what the tool gave', async (_, messages) => {
  expect(await turnsOf(messages)).toEqual([
    { id: 's1:1', role: 'user', text: ASKED },
    {
      id: 's1:3',
      role: 'assistant',
      speaker: 'tool',
      text: `weather(${ARGUMENTS}) returned: Sunny`,
    },
    { id: 's1:4', role: 'assistant', text: 'Yes.' },
  ])
})

test('a developer message is a system turn, and text parts are joined', async () => {
  const messages = [{ role: 'developer', content: [text('Be brief.'), text('Be kind.')] }]
  expect(await turnsOf(messages)).toMatchObject([{ role: 'system', text: 'Be brief.\nBe kind.' }])
})

test("a message of ChatGPT's export keeps its author's role and its text", async () => {
  const said = (role, ...parts) => ({ author: { role }, content: { content_type: 'text', parts } })
  const turns = await turnsOf([
    said('user', { asset_pointer: 'a.png' }, ASKED),
    said('assistant', 'Yes.'),
  ])
  expect(turns).toMatchObject([
    { role: 'user', text: ASKED },
    { role: 'assistant', text: 'Yes.' },
  ])
})
