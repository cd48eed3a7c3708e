import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { z } from 'zod'
import type { AdapterAnswer, Call, Http, Query } from '../../src/kit.ts'
import { CallError, createHttp, dayOf, isCallError, pollUntil } from '../../src/kit.ts'
import { AGENT, PROVIDER } from './config.ts'
import type { Program } from './program.ts'
import type { Setup } from './setup.ts'

const START_TIMEOUT_MS = 300_000
const START_POLL_MS = 250

// A tool reports its failure, or a search of half the index, inside an HTTP 200.
const toolReply = z.object({
  result: z.object({
    details: z.looseObject({
      error: z.string().optional(),
      warning: z.string().optional(),
      message: z.string().optional(),
    }),
  }),
})

const responseReply = z.object({
  status: z.string(),
  output: z.array(z.object({ content: z.array(z.object({ text: z.string() })).default([]) })),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }),
})

export interface Gateway {
  program: Program
  /** Runs one tool, and returns its `details`. */
  tool<Details>(name: string, args: object, shape: z.ZodType<Details>, call: Call): Promise<Details>
  /** Puts the question to the agent, in a chat of its own. */
  ask(query: Query, call: Call): Promise<AdapterAnswer>
}

export async function startGateway(
  setup: Setup,
  token: string,
  start: (args: string[]) => Program,
): Promise<Gateway> {
  const port = await freePort()
  const program = start(['gateway', 'run', '--port', String(port)])
  const http = createHttp({
    service: 'OpenClaw',
    baseUrl: `http://127.0.0.1:${port}`,
    headers: { authorization: `Bearer ${token}` },
    serverCure: 'The gateway has stopped; the next call starts it again.',
  })
  const signal = AbortSignal.timeout(START_TIMEOUT_MS)
  const isUp = async (): Promise<boolean> => {
    if (program.hasExited()) throw new Error('it has exited')
    const [reply] = await Promise.allSettled([http({ method: 'GET', path: '/readyz' }, { signal })])
    return reply.status === 'fulfilled'
  }
  try {
    await pollUntil(isUp, { signal, pollMs: START_POLL_MS })
  } catch {
    await program.stop()
    await program.exited
    throw program.failure('The OpenClaw gateway did not start')
  }
  return {
    program,
    async tool(tool, args, shape, call) {
      const body = { tool, args, sessionKey: `agent:${AGENT}:main` }
      const request = { method: 'POST', path: '/tools/invoke', body, reply: toolReply } as const
      const { result } = await http(request, call).catch((error: unknown) => {
        const isMissing = isCallError(error) && error.status === 404
        throw isMissing ? program.failure(`OpenClaw did not load ${setup.backend}`) : error
      })
      const { error, warning, message = '' } = result.details
      const problem = error ?? warning
      if (problem)
        throw new CallError('transient', `OpenClaw ${tool}: ${problem} ${message}`.trim())
      return shape.parse(result.details)
    },
    ask: (query, call) => ask(http, setup, query, call),
  }
}

async function ask(http: Http, setup: Setup, query: Query, call: Call): Promise<AdapterAnswer> {
  const { gatewayModel, instructions, isLegacy } = setup
  const today = query.time ? `[Asked on ${dayOf(query)}] ` : ''
  const body = { model: `openclaw/${AGENT}`, input: today + query.text, instructions }
  const headers = gatewayModel ? { 'x-openclaw-model': `${PROVIDER}/${gatewayModel}` } : undefined
  const { status, output, usage } = await http(
    { method: 'POST', path: '/v1/responses', body, headers, reply: responseReply },
    call,
  )
  const text = output.flatMap(({ content }) => content.map((part) => part.text)).join('\n')
  // Legacy releases give a model's failure as a completed answer that used no tokens.
  if (status !== 'completed' || (isLegacy && usage.input_tokens === 0)) {
    throw new CallError('transient', `OpenClaw's agent did not answer: ${text || status}`)
  }
  return { text, usage: { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens } }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}
