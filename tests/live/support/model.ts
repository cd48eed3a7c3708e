import { createHash, randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { listen, readBody, sendJson } from '../../support/server.ts'
import { atEnd } from './process.ts'

export const MODEL_KEY = 'scripted-model-key'

function usageOf(input, output = '') {
  const [prompt_tokens, completion_tokens] = [input, output].map(({ length }) =>
    Math.ceil(length / 4),
  )
  return { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens }
}

/**
 * An OpenAI-compatible model on loopback, stopped when the test file ends. It proves plumbing only.
 *
 * `chat({ body, system, user, prompt, schema, schemaName })` returns text, an object (sent as
 * JSON), `toolCalls(...)`, or undefined for the emptiest reply that fits the request's schema.
 * `routes` adds endpoints, such as `{ '/responses': (body) => reply }`. `port` is for a server that
 * is already running, and so already knows its model's address.
 */
export async function startModel({
  chat = () => undefined,
  dimensions = 384,
  routes = {},
  port = 0,
  latencyMs = 0,
} = {}) {
  const requests = []
  let outageStatus = null
  let noise = 0
  const endpoints = {
    '/models': () => ({ object: 'list', data: [{ id: 'scripted', object: 'model' }] }),
    '/embeddings': (body) => embeddings(body, dimensions, noise),
    '/chat/completions': async (body) => completion(body, chat),
    ...routes,
  }
  const server = await listen(async (request, response) => {
    const refuse = (status, message) => sendJson(response, status, { error: { message } })
    try {
      const path = request.url.replace(/^\/v1|\?.*/g, '')
      const body = JSON.parse((await readBody(request)) || '{}')
      const seen = { path, body }
      requests.push(seen)
      if (latencyMs) await sleep(latencyMs)
      if (outageStatus) return refuse(outageStatus, 'a staged outage')
      if (!endpoints[path]) return refuse(404, `no route ${path}`)
      const refusal = path === '/chat/completions' && refusalOf(body)
      if (refusal) return refuse(400, refusal)
      const reply = await endpoints[path](body)
      seen.usage = reply.usage
      if (body.stream && reply.choices) sendStream(response, reply)
      else sendJson(response, 200, reply)
    } catch (error) {
      console.error('The scripted model failed:', error)
      refuse(400, String(error))
    }
  }, port)
  atEnd(server.close)
  return {
    url: `${server.url}/v1`,
    key: MODEL_KEY,
    dimensions,
    requests,
    /** Makes each vector a little different, as a real embedder does. */
    addNoise() {
      noise = 0.001
    },
    /** For the `outage` option of the conformance suite. A status that is not retried keeps it short. */
    outage(status = 400) {
      outageStatus = status
      return () => {
        outageStatus = null
      }
    },
  }
}

/** What the default model refuses. */
function refusalOf({ model, max_tokens, temperature = 1, reasoning_effort }) {
  if (model !== 'gpt-6-luna') return undefined
  if (max_tokens !== undefined) return "Use 'max_completion_tokens' instead of 'max_tokens'."
  const isReasoning = reasoning_effort !== 'none'
  return isReasoning && temperature !== 1 ? "'temperature' must be 1 with reasoning." : undefined
}

class ToolCalls extends Array {}

/** A chat reply that calls one tool, once for each of the arguments. */
export function toolCalls(name, ...calls) {
  return ToolCalls.from(calls, (call) => ({
    id: `call_${randomUUID()}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(call) },
  }))
}

/** Hashed words: texts that share words lie close together. */
export function embed(text, dimensions) {
  const vector = Array.from({ length: dimensions }, () => 0.001)
  for (const word of new Set(text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu))) {
    vector[createHash('sha256').update(word).digest().readUInt32BE() % dimensions] += word.length
  }
  const length = Math.hypot(...vector)
  return vector.map((value) => value / length)
}

/** The least value that a JSON schema allows. */
export function emptiest(schema, root = schema) {
  if (schema.$ref) {
    const [, ...path] = schema.$ref.split('/')
    return emptiest(
      path.reduce((node, key) => node[key], root),
      root,
    )
  }
  if ('const' in schema) return schema.const
  if (schema.enum) return schema.enum[0]
  const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf
  if (choices) return emptiest(choices.at(-1), root)
  const type = [schema.type ?? 'object'].flat().at(-1)
  if (type !== 'object')
    return { array: [], string: '', integer: 0, number: 0, boolean: false }[type] ?? null
  const fields = (schema.required ?? []).map((name) => [
    name,
    emptiest(schema.properties[name], root),
  ])
  return Object.fromEntries(fields)
}

function embeddings(body, defaultDimensions, noise) {
  const data = [body.input].flat().map((text, index) => {
    if (typeof text !== 'string') throw new Error('embeddings need text, not token ids')
    const vector = embed(text, body.dimensions ?? defaultDimensions).map(
      (value) => value + noise * Math.random(),
    )
    const packed = Buffer.from(Float32Array.from(vector).buffer).toString('base64')
    return {
      object: 'embedding',
      index,
      embedding: body.encoding_format === 'base64' ? packed : vector,
    }
  })
  return { object: 'list', model: body.model, data, usage: usageOf([body.input].flat().join()) }
}

function textOf(messages) {
  const parts = messages.flatMap(({ content }) => content ?? [])
  return parts.map((part) => part.text ?? part).join('\n')
}

async function completion(body, chat) {
  const from = (...roles) => textOf(body.messages.filter(({ role }) => roles.includes(role)))
  const { schema, name: schemaName } = body.response_format?.json_schema ?? {}
  const texts = {
    system: from('system', 'developer'),
    user: from('user'),
    prompt: textOf(body.messages),
  }
  const fallback = schema
    ? emptiest(schema)
    : body.response_format?.type === 'json_object'
      ? {}
      : 'OK'
  const reply = (await chat({ body, schema, schemaName, ...texts })) ?? fallback
  const isCall = reply instanceof ToolCalls
  const message = isCall
    ? { content: null, tool_calls: reply }
    : { content: typeof reply === 'string' ? reply : JSON.stringify(reply) }
  return {
    id: `chatcmpl-${randomUUID()}`,
    object: 'chat.completion',
    created: 1,
    model: body.model,
    choices: [
      {
        index: 0,
        message: { role: 'assistant', ...message },
        finish_reason: isCall ? 'tool_calls' : 'stop',
      },
    ],
    usage: usageOf(texts.prompt, JSON.stringify(message)),
  }
}

function sendStream(response, { choices: [{ message, finish_reason }], ...reply }) {
  const delta = {
    ...message,
    tool_calls: message.tool_calls?.map((call, index) => ({ index, ...call })),
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  for (const choice of [
    { delta, finish_reason: null },
    { delta: {}, finish_reason },
  ]) {
    const chunk = { ...reply, object: 'chat.completion.chunk', choices: [{ index: 0, ...choice }] }
    response.write(`data: ${JSON.stringify(chunk)}\n\n`)
  }
  response.end('data: [DONE]\n\n')
}
