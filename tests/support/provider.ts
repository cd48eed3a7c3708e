import { readBody, sendJson } from './server.ts'

/** A dollar per thousand tokens in, and two per thousand out. */
export const PRICES = { m: { input: 1000, output: 2000 } }

const usage = { input_tokens: 10, output_tokens: 5 }
const pieces = (text) => text.match(/.{1,7}/gs)

const PROTOCOLS = {
  '/chat/completions'(body, text, id) {
    const counts = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 }
    const tool = { id, type: 'function', function: { name: 'note', arguments: text } }
    const finish_reason = body.tools ? 'tool_calls' : 'stop'
    const message = {
      role: 'assistant',
      ...(body.tools ? { tool_calls: [tool] } : { content: text }),
    }
    const head = { id, object: 'chat.completion.chunk', created: 1, model: body.model }
    const chunk = (delta, more) => ({ ...head, choices: [{ index: 0, delta, ...more }] })
    const call = (fields) => ({ tool_calls: [{ index: 0, ...fields }] })
    return {
      whole: {
        ...head,
        object: 'chat.completion',
        choices: [{ index: 0, message, finish_reason }],
        usage: counts,
      },
      events: [
        chunk({
          role: 'assistant',
          ...(body.tools && call({ ...tool, function: { name: 'note' } })),
        }),
        ...pieces(text).map((piece) =>
          chunk(body.tools ? call({ function: { arguments: piece } }) : { content: piece }),
        ),
        chunk({}, { finish_reason }),
        ...(body.stream_options?.include_usage ? [{ ...head, choices: [], usage: counts }] : []),
        '[DONE]',
      ],
    }
  },
  '/responses'(body, text, id) {
    const part = { type: 'output_text', text, annotations: [] }
    const item = body.tools
      ? { id, type: 'function_call', call_id: id, name: 'note', arguments: text }
      : { id, type: 'message', role: 'assistant', content: [part] }
    const whole = {
      id,
      object: 'response',
      model: body.model,
      status: 'completed',
      error: null,
      output: [item],
      usage,
    }
    const at = { item_id: id, output_index: 0, content_index: 0 }
    const type = `response.${body.tools ? 'function_call_arguments' : 'output_text'}.delta`
    return {
      whole,
      events: [
        {
          type: 'response.created',
          response: { ...whole, status: 'in_progress', output: [], usage: null },
        },
        {
          type: 'response.output_item.added',
          ...at,
          item: { ...item, ...(body.tools ? { arguments: '' } : { content: [] }) },
        },
        ...(body.tools
          ? []
          : [{ type: 'response.content_part.added', ...at, part: { ...part, text: '' } }]),
        ...pieces(text).map((delta) => ({ type, ...at, delta })),
        { type: 'response.completed', response: whole },
      ],
    }
  },
  '/messages'(body, text, id) {
    const stop_reason = body.tools ? 'tool_use' : 'end_turn'
    const block = body.tools
      ? { type: 'tool_use', id, name: 'note', input: {} }
      : { type: 'text', text: '' }
    const content = [{ ...block, ...(body.tools ? { input: JSON.parse(text) } : { text }) }]
    const whole = {
      id,
      type: 'message',
      role: 'assistant',
      model: body.model,
      content,
      stop_reason,
      usage,
    }
    const deltaOf = (piece) =>
      body.tools
        ? { type: 'input_json_delta', partial_json: piece }
        : { type: 'text_delta', text: piece }
    return {
      whole,
      events: [
        {
          type: 'message_start',
          message: { ...whole, content: [], usage: { ...usage, output_tokens: 1 } },
        },
        { type: 'content_block_start', index: 0, content_block: block },
        ...pieces(text).map((piece) => ({
          type: 'content_block_delta',
          index: 0,
          delta: deltaOf(piece),
        })),
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 5 } },
        { type: 'message_stop' },
      ],
    }
  },
  '/embeddings'({ input, model, encoding_format }) {
    const data = [input].flat().map((_, index) => {
      const vector = [Math.random(), Math.random(), Math.random()]
      const packed = Buffer.from(Float32Array.from(vector).buffer).toString('base64')
      return {
        object: 'embedding',
        index,
        embedding: encoding_format === 'base64' ? packed : vector,
      }
    })
    const tokens = 10 * data.length
    return {
      whole: {
        object: 'list',
        model,
        data,
        usage: { prompt_tokens: tokens, total_tokens: tokens },
      },
    }
  },
}

/**
 * OpenAI's and Anthropic's protocols, with another reply each time. A reply costs $0.02 at `PRICES`,
 * and an embedding $0.01. `provider.intercept(request, response)` may answer first and return true;
 * `provider.say(body)` gives a reply's text. `serve` is `serve` or `listen` of server.ts.
 */
export async function startProvider(serve) {
  const provider = {
    requests: [],
    usd: 0,
    intercept: () => false,
    say: () => JSON.stringify({ note: `héllo ${Math.random()}` }),
  }
  const server = await serve(async (incoming, response) => {
    const text = await readBody(incoming)
    const body = /^\{/.test(text) ? JSON.parse(text) : text
    const request = { path: incoming.url, headers: incoming.headers, body }
    provider.requests.push(request)
    if (await provider.intercept(request, response)) return
    const protocol = PROTOCOLS[request.path.replace(/^\/v1/, '')]
    if (!protocol) return sendJson(response, 404, { error: { message: 'No such path.' } })
    const { whole, events } = protocol(body, provider.say(body), `id${provider.requests.length}`)
    provider.usd += events ? 0.02 : 0.01 * whole.data.length
    if (!body.stream) return sendJson(response, 200, whole)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of events) {
      const data = event === '[DONE]' ? event : JSON.stringify(event)
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${data}\n\n`)
    }
    response.end()
  })
  return Object.assign(provider, server, {
    env: { OPENAI_BASE_URL: `${server.url}/v1`, ANTHROPIC_BASE_URL: server.url },
  })
}
