// Asks through OpenAI's and Anthropic's SDKs in every way, and remembers what they said.
import { createRequire } from 'node:module'

const require = createRequire(import.meta.url)
const schema = { type: 'object' }

async function askOpenAi(client, content, withTools) {
  const tool = { name: 'note', parameters: schema }
  const chat = { model: 'm', messages: [{ role: 'user', content }] }
  const response = { model: 'm', input: content }
  if (withTools) {
    chat.tools = [{ type: 'function', function: tool }]
    response.tools = [{ type: 'function', ...tool }]
  }
  const completions = [
    await client.chat.completions.stream(chat).finalChatCompletion(),
    await client.chat.completions.create(chat),
  ]
  const responses = [
    await client.responses.stream(response).finalResponse(),
    await client.responses.create(response),
  ]
  return [
    ...completions.map(
      ({ choices: [{ message }] }) => message.tool_calls?.[0].function.arguments ?? message.content,
    ),
    ...responses.map(({ output: [item] }) => item.arguments ?? item.content[0].text),
  ].map((text) => JSON.parse(text))
}

async function askAnthropic(client, content, withTools) {
  const body = { model: 'm', max_tokens: 50, messages: [{ role: 'user', content }] }
  if (withTools) body.tools = [{ name: 'note', input_schema: schema }]
  const messages = [
    await client.messages.stream(body).finalMessage(),
    await client.messages.create(body),
  ]
  return messages.map(({ content: [block] }) => block.input ?? JSON.parse(block.text))
}

export default {
  name: 'sdks',
  open() {
    const openAi = new (require('openai').OpenAI)()
    const anthropic = new (require('@anthropic-ai/sdk').Anthropic)()
    let notes = []
    return {
      async add({ turns: [{ text }] }) {
        const said = []
        for (const withTools of [false, true]) {
          said.push(...(await askOpenAi(openAi, text, withTools)))
          said.push(...(await askAnthropic(anthropic, text, withTools)))
        }
        const { data } = await openAi.embeddings.create({ model: 'm', input: [text] })
        notes = [...said.map(({ note }) => note), `héllo ${data[0].embedding}`]
      },
      search: () => notes.map((text) => ({ text })),
    }
  },
}
