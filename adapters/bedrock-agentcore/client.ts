import type { z } from 'zod'
import type { Call } from '../../src/kit.ts'
import {
  CallError,
  importPeer,
  kindOfStatus,
  messageOf,
  retryAfterMs,
  sendRequest,
} from '../../src/kit.ts'

const SDK = '@aws-sdk/client-bedrock-agentcore'
// Releases from 2027 on need Node.js 22.
const SDK_VERSION = '3.1188.0'

type Operation =
  | 'createEvent'
  | 'deleteEvent'
  | 'listMemoryExtractionJobs'
  | 'listMemoryRecords'
  | 'retrieveMemoryRecords'
  | 'batchDeleteMemoryRecords'

type Client = Record<Operation, (input: object, options: object) => Promise<unknown>> & {
  destroy(): void
}

export type Send = <Reply>(
  operation: Operation,
  input: object,
  reply: z.ZodType<Reply>,
  call: Call,
) => Promise<Reply>

export interface Connection {
  memoryId: string
  region: string
  endpoint?: string
  credentials?: object
}

/** AWS's SDK finds credentials and signs. Retries stay ours, so that rate limits are noticed. */
export async function connect({
  memoryId,
  ...config
}: Connection): Promise<{ send: Send; close(): void }> {
  const { BedrockAgentCore } = await importPeer<{
    BedrockAgentCore: new (config: object) => Client
  }>(SDK, `${SDK}@${SDK_VERSION}`)
  const client = new BedrockAgentCore({ ...config, maxAttempts: 1 })
  return {
    async send(operation, input, reply, call) {
      const attempt = (): Promise<unknown> =>
        client[operation]({ memoryId, ...input }, { abortSignal: call.signal }).catch((error) => {
          throw classify(operation, error)
        })
      return reply.parse(await sendRequest(call, attempt, true))
    },
    close: () => client.destroy(),
  }
}

function classify(operation: Operation, error: unknown): CallError {
  const { name, $metadata, $response } = Object(error)
  const status: number | undefined = $metadata?.httpStatusCode
  const message = `AgentCore ${operation}: ${name}: ${messageOf(error)}`
  // AWS refuses a bad or expired key with 403.
  if (name === 'CredentialsProviderError' || status === 401 || status === 403) {
    const cure = 'Check AWS_PROFILE or AWS_ACCESS_KEY_ID, and the IAM policy.'
    return new CallError('fatal', `${message} ${cure}`, { cause: error, status })
  }
  const kind = /^Throttl/.test(name) ? 'rate-limit' : kindOfStatus(status ?? 500)
  const waitMs = retryAfterMs(new Headers($response?.headers))
  return new CallError(kind, message, { cause: error, status, retryAfterMs: waitMs })
}
